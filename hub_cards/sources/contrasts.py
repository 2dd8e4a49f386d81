"""Sentences that state a relation, deny it, or merely name its arguments, from model-written templates.

In corpora of relations nearly every sentence holds one, so a model learns to link whatever it finds.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from asp_hf import Document, Relation

from .few_nerd import POLITY
from .forms import fill
from .label_names import lineage

# For the types of a head and a tail: the verbs of each relation, and under None those of no relation.
# A verb is `third person|infinitive|past participle`, and then the words before its object.
VERBS: dict[tuple[str, str], dict[str | None, list[str]]] = {
    ("person", "organization"): {
        "employer": [
            *("works|work|worked for", "works|work|worked at", "teaches|teach|taught at"),
            "serves|serve|served as a manager of",
        ],
        None: [
            *("criticises|criticise|criticised", "sues|sue|sued", "praises|praise|praised", "writes|write|written to"),
            *("buys|buy|bought a laptop from", "blames|blame|blamed", "complains|complain|complained about"),
            *("thanks|thank|thanked", "distrusts|distrust|distrusted", "calls|call|called"),
        ],
    },
    ("person", "location"): {
        "residence": ["lives|live|lived in", "resides|reside|resided in", "has|have|had a home in"],
        None: [
            *("visits|visit|visited", "flies|fly|flown to", "talks|talk|talked about", "admires|admire|admired"),
            *("warns|warn|warned", "drives|drive|driven through"),
        ],
    },
    ("organization", "location"): {
        "headquarters location": ["has|have|had its headquarters in", "keeps|keep|kept its head office in"],
        None: [
            *("exports|export|exported to", "criticises|criticise|criticised", "reports|report|reported on"),
            "sends|send|sent aid to",
        ],
    },
    ("person", "person"): {
        "killed": ["kills|kill|killed", "murders|murder|murdered", "assassinates|assassinate|assassinated"],
        None: [
            *("meets|meet|met", "beats|beat|beaten", "mourns|mourn|mourned", "interviews|interview|interviewed"),
            *("attacks|attack|attacked the views of", "replaces|replace|replaced", "defends|defend|defended"),
            "phones|phone|phoned",
        ],
    },
    ("organization", "organization"): {
        None: ["competes|compete|competed with", "sues|sue|sued", "supplies|supply|supplied"]
    },
}
_STATED = ("{0}", "has {2}", "had {2}")
_DENIED = (
    *("does not {1}", "doesn't {1}", "did not {1}", "didn't {1}", "would not {1}", "refused to {1}"),
    *("has never {2}", "hasn't {2}", "had never {2}"),
)
_BEFORE = ("", "", "", "According to the report, ", "Officials said that ", "In fact, ", "Last week we learnt that ")
_AFTER = ("", "", "", ", the paper said", ", records show", " this year", ", a spokesman confirmed")


def names_in(few_nerd: Sequence[Document]) -> dict[str, list[str]]:
    """The capitalised names of Few-NERD's people, companies and polities."""
    entities = {(document.text_of(span), span.type or "") for document in few_nerd for span in document.entities}
    return {
        kind: sorted({name for name, label in entities if name[0].isupper() and wanted in lineage(label)})
        for kind, wanted in {"person": "person", "organization": "company", "location": POLITY}.items()
    }


def contrasts(count: int, names: Mapping[str, Sequence[str]]) -> Iterator[Document]:
    random = Random(1)
    for _ in range(count):
        # Types that can hold a relation come up twice as often.
        ((head, tail),) = random.choices(list(VERBS), weights=list(map(len, VERBS.values())))
        relation, verbs = random.choice(list(VERBS[head, tail].items()))
        is_stated = random.random() < (0.5 if relation else 0.85)
        verb = _inflect(random.choice(verbs), random.choice(_STATED if is_stated else _DENIED))
        template = f"{random.choice(_BEFORE)}{{{head}}} {verb} {{{tail}}}{random.choice(_AFTER)}."
        sentence = fill(template, lambda kind: random.choice(names[kind]))
        yield replace(sentence, relations=[Relation(0, 1, relation)] if relation and is_stated else [])


def _inflect(verb: str, pattern: str) -> str:
    inflections, *rest = verb.split()
    return " ".join([pattern.format(*inflections.split("|")), *rest])
