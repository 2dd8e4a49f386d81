"""The claims that the verifier learns from, and its training."""

from random import Random

import pytest
from tiny import named_model, tiny_backbone, tokenizer
from transformers import AutoModelForSeq2SeqLM

from asp_hf import Document, Relation, Span, load
from asp_hf.modeling.verifier import FILE, Verifier
from asp_hf.processing.verification import ask
from hub_cards.verifier import claims
from hub_cards.verifier.claims import Claim
from hub_cards.verifier.train import give, train

TEXT = "Ana joined Oslo University."


def test_a_judged_claim_is_cut_from_its_article(tmp_path):
    article = f"It rained. {TEXT}"
    rows = [
        f"{claims.digest(article)}\t11-38\t0-3\t{name}\t11-26\t{verdict}"
        for name, verdict in [("at", "yes"), ("owns", "no")]
    ]
    (tmp_path / "judged.tsv").write_text("\n".join(["heading", *rows]))
    assert list(claims.judged(["Another.", article], tmp_path / "judged.tsv")) == [
        Claim(TEXT, "Ana", "at", "Oslo University", True),
        Claim(TEXT, "Ana", "owns", "Oslo University", False),
    ]


def test_a_proposal_is_true_only_in_the_labelled_direction():
    spans = [Span(0, 3), Span(11, 26)]
    truth = Document(TEXT, entities=spans, relations=[Relation(0, 1, "joined")])
    proposed = Document(TEXT, entities=spans, relations=[Relation(1, 0, "joined", 0.9), Relation(0, 1, "joined", 0.2)])
    drawn = [(each.head, each.is_true) for each in claims.one_of_each(truth, proposed, Random(0))]
    assert drawn == [("Ana", True), ("Oslo University", False)]


@pytest.mark.parametrize("is_true", [False, True])
def test_a_model_that_is_given_the_adapter_judges_as_it_was_taught(tmp_path, is_true):
    judge, claim = str(tmp_path / "judge"), Claim(TEXT, "Ana", "joined", "Oslo University", is_true)
    AutoModelForSeq2SeqLM.from_config(tiny_backbone(decoder_start_token_id=0).config).save_pretrained(judge)
    tokenizer().save_pretrained(judge)
    untaught, _ = named_model(verifier=judge)
    untaught.save_pretrained(tmp_path / "model")
    train(Verifier(judge), [claim] * 16, tmp_path / "run", num_train_epochs=20, learning_rate=0.01, use_cpu=True)
    give(tmp_path / "run" / FILE, tmp_path / "model")
    before, after = (ask(each, {claim.question}, "exact") for each in (untaught, load(tmp_path / "model")[0]))
    assert (after[claim.question] - before[claim.question]) * (1 if is_true else -1) > 1
