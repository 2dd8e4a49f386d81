"""Draw the training files of the models that read their labels by name, from a mixture of public corpora."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from asp_hf import Document
from hub_cards.sources import entity_corpora, few_nerd, relation_corpora
from hub_cards.sources.asking import COMMON_LABELS, Asker, Corpus, relations_in
from hub_cards.sources.command import Files, command_line, run
from hub_cards.sources.contrasts import contrasts, names_in
from hub_cards.sources.forms import forms
from hub_cards.sources.label_names import DESCRIPTIONS, ENTITY_WORDINGS, lineage
from hub_cards.sources.repositories import Cache
from hub_cards.sources.semcor import SemCor
from hub_cards.sources.stated import Examiner, read_records
from hub_cards.sources.wordnet import WordNet

DRAWS = 3
REPLAYED, FORMS = 1900, 500  # For the second stage.


def encyclopaedia(
    cache: Cache, sentences: list[Document], gazetteer: few_nerd.Gazetteer, rare: Sequence[str]
) -> Iterator[Corpus]:
    for part in few_nerd.partly_marked(cache, sentences):
        yield Corpus(list(map(gazetteer.refine, part)), 0.6, few_nerd.partial_lineage, strangers=rare)
    yield Corpus(list(map(gazetteer.refine, sentences)), 1.6, lineage, strangers=rare)
    yield Corpus(list(entity_corpora.wfb(cache)), 4, lineage, strangers=rare)
    yield Corpus(list(entity_corpora.multiconer(cache)), 0.7, lineage, strangers=rare)


def biomedicine(cache: Cache) -> Iterator[Corpus]:
    cancer = entity_corpora.biomedical(cache, "BioNLP13CG", "train", "devel")
    yield Corpus(list(cancer), 0.6, strangers=COMMON_LABELS)
    strangers = [label for label in COMMON_LABELS if label not in ("person", "organization", "location")]
    for name, passes in {"BC5CDR": 0.5, "BC2GM": 0.1, "AnatEM": 0.1}.items():
        yield Corpus(list(entity_corpora.biomedical(cache, name, "train")), passes, strangers=strangers)


def everyday(data: Path, cache: Cache, rare: Sequence[str]) -> Iterator[Corpus]:
    yield Corpus(list(entity_corpora.snips(cache)), 0.35, together=(1, 1, 2))
    yield Corpus(list(entity_corpora.tweets(cache)), 0.4, lineage, strangers=rare)
    yield Corpus(list(entity_corpora.wnut(data)), 0.4, lineage, strangers=rare)
    yield Corpus(list(entity_corpora.web(data)), 0.7, lineage, strangers=rare)
    yield Corpus(list(forms(6000)), 0.4, lineage, together=(1,), strangers=rare)


def relations(data: Path, cache: Cache, sentences: list[Document], rare: Sequence[str]) -> Iterator[Corpus]:
    # CoNLL04's `Kill` tests a relation that the model has never seen.
    made_up = [each for each in contrasts(4000, names_in(sentences)) if "killed" not in relations_in([each])]
    yield Corpus(made_up, 0.5, together=(1, 1, 2))
    yield Corpus(list(relation_corpora.scierc(data)), 1.5, together=(1,))
    articles = relation_corpora.redocred(cache)
    yield Corpus(articles, 3, together=(1,), strangers=rare)
    pairs = [*list(relation_corpora.fewrel(cache))[::3], *relation_corpora.fewrel_80(cache)]
    properties = sorted({*relations_in(pairs + articles), "ceo"})
    yield Corpus(pairs, 0.7, together=(1, 2, 3), relations=properties)
    yield Corpus(relation_corpora.knowledge_net(cache), 1.2, together=(1, 1, 2), relations=properties)


def mixture(data: Path, cache: Cache, semcor: SemCor) -> Iterator[Corpus]:
    nouns = Corpus(list(semcor.documents(cache)), 1, semcor.lineage, together=(2, 3, 4))
    # A label that is rare even in SemCor is nearly sure to be absent from any short text.
    counts = Counter(label for each in nouns.documents for span in each.entities for label in nouns.labels_of(span))
    rare = sorted(label for label, count in counts.items() if count < 25)
    sentences = few_nerd.fully_marked(cache)
    yield nouns
    yield from encyclopaedia(cache, sentences, few_nerd.Gazetteer(semcor.wordnet), rare)
    yield from biomedicine(cache)
    yield from everyday(data, cache, rare)
    yield from relations(data, cache, sentences, rare)


def files(data: Path, cache: Cache, wordnet: Path) -> Files:
    semcor = SemCor(WordNet(wordnet))
    corpora = list(mixture(data, cache, semcor))
    for number in range(DRAWS):
        asker = Asker(semcor.wordings | ENTITY_WORDINGS, Random(number))
        documents = [document for corpus in corpora for document in asker.draw(corpus)]
        yield f"open-{number}", documents
        for cause, count in asker.left_out.items():
            print(f"  left out {cause}: {count:,}")
    yield f"open-{number}-half", documents[::2]
    yield from second_stage(corpora, semcor)


def second_stage(corpora: Sequence[Corpus], semcor: SemCor) -> Files:
    """Sentences that state their facts in many ways, and enough of the first stage's mixture to keep what it taught."""
    random, (records, held_out) = Random(DRAWS), read_records()
    asker = Asker(semcor.wordings | ENTITY_WORDINGS, random, semcor.descriptions | DESCRIPTIONS)
    examiner = Examiner(records, Asker(ENTITY_WORDINGS, random, DESCRIPTIONS))
    yield "stated-dev", examiner.draw(held_out)
    yield "stated", examiner.draw(records)
    earlier = [document for corpus in corpora for document in asker.draw(corpus)]
    details = asker.draw(Corpus(list(forms(FORMS)), 1, lineage, together=(1,)))
    yield "replayed", [*nlargest(REPLAYED, earlier, key=lambda document: _priority(document, random)), *details]


def _priority(document: Document, random: Random) -> float:
    """A random key that favours short documents, which cost less to train on, and those with relations."""
    asked = document.asked or {}
    characters = len(document.text) + sum(len(label) + 2 for labels in asked.values() for label in labels)
    return float(random.random() ** (characters**1.5 / (3000 if asked["relations"] else 1000)))


if __name__ == "__main__":
    parser = command_line(__doc__)
    where = "the folder of WordNet 3.0's data.noun and index.noun (default: %(default)s, from Debian's wordnet-base)"
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet", metavar="DIR", help=where)
    run(parser, files)
