"""The link head proposes and the verifier decides; and a low threshold finds more entities."""

import json
import pickle
import shutil
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import save_file
from tiny import TEXTS, labelled, named_model, random_model, tiny_backbone, tokenizer
from transformers import AutoModel, AutoModelForSeq2SeqLM, TrainingArguments

from asp_hf import ASPTrainer, Relation, load, load_adapters, predict, prepare_model
from asp_hf.modeling.adapters import DOWN, UP
from asp_hf.modeling.configuration_asp import ASPConfig
from asp_hf.modeling.verifier import FILE, Verifier
from asp_hf.processing import verification
from asp_hf.processing.english_claims import ANSWERS, claim

ASKED = {"labels": ["person", "place"], "relations": ["knows", "lives in"]}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge")
    config = tiny_backbone(decoder_start_token_id=0).config
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return str(folder)


@pytest.fixture
def decide(monkeypatch):
    """The relations that stay when the verifier affirms just some claims, and the questions that it was asked."""

    def decide(document, true=(), words=None, threshold=0.5, share=0.45, reach=4.6):
        asked = []

        def ask(model, questions, precision):
            asked.extend(questions)
            return {question: 9.0 if any(each in question for each in true) else -9.0 for question in questions}

        monkeypatch.setattr(verification, "ask", ask)
        words = words or {link.type: link.type for link in document.relations}
        model = SimpleNamespace(config=SimpleNamespace(verifier_share=share, verifier_reach=reach))
        verification.verify_relations(model, [document], [words], threshold, "exact")
        return document.relations, asked

    return decide


def pair(text, *relations):
    return labelled(text, [("Ana", "person"), ("Bo", "person")], relations)


def test_the_verifier_lifts_a_doubtful_proposal_and_sinks_a_sure_one(decide):
    kept, _ = decide(pair("Ana sued Bo.", (0, 1, "sued", 0.1), (0, 1, "married", 0.95)), ["Hypothesis: Ana sued Bo"])
    assert kept == [Relation(0, 1, "sued")]


def test_a_small_share_still_sinks_what_is_denied_and_is_not_asked_about_what_it_cannot_lift(decide):
    kept, asked = decide(pair("Ana did not sue Bo.", (0, 1, "sued", 0.99), (0, 1, "met", 0.1)), share=0.25)
    assert kept == [] and ["Ana sued Bo" in question for question in asked] == [True]


@pytest.mark.parametrize(("threshold", "count"), [(0.9, 1), (0.5, 2), (0.1, 3)])
def test_only_proposals_within_reach_of_the_threshold_are_verified(decide, threshold, count):
    document = pair("Ana did not sue Bo.", (0, 1, "sued", 0.99), (0, 1, "met", 0.2), (0, 1, "saw", 0.1))
    kept, asked = decide(document, threshold=threshold, reach=1.5)
    assert (kept, len(asked)) == ([], count)


def test_a_pairs_second_name_needs_more_than_its_first_but_its_other_direction_does_not(decide):
    def scores(*relations):
        return [link.score for link in decide(pair("Ana wed Bo.", *relations), ["Ana"])[0]]

    met, wed = (0, 1, "met", 0.6), (0, 1, "wed", 0.9)
    assert scores(met, wed)[0] < scores(met)[0] and scores(met, wed)[1:] == scores(wed)
    assert scores(wed, (1, 0, "wed", 0.6))[1:] == scores(met)


def test_a_relation_that_is_not_verified_keeps_the_heads_score(decide):
    document = pair("Ana sued Bo.", (0, 1, "sued", 0.9), (1, 0, "sued", 0.1), (0, 1, "married", 0.9))
    kept, _ = decide(document, words={"married": "married"})
    assert [(link, link.score) for link in kept] == [(Relation(0, 1, "sued"), 0.9)]


def test_a_claim_is_read_against_a_bounded_stretch_of_its_own_sentences(decide):
    text = f"It rained. Ana {'and the others ' * 500}met Bo. It snowed."
    _, (question,) = decide(pair(text, (0, 1, "met", 0.9)))
    assert "Ana and the others" in question and "others met Bo." in question
    assert len(question) < 600 and "It " not in question


def test_a_long_description_leaves_the_claim_to_its_label(decide):
    words = {"works_for": "the first is paid to do a job by the second"}
    _, (question,) = decide(pair("Bo pays Ana.", (0, 1, "works_for", 0.9)), words=words)
    assert "Ana works for Bo." in question


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        *((words, f"A is {words} B") for words in ("founder of", "owned by", "based in", "married to")),
        *((words, f"A {words} B") for words in ("treats", "consists of", "is part of", "was born in", "works for")),
    ],
)
def test_a_claim_has_one_verb(words, expected):
    assert claim("A", words, "B") == expected


def test_a_texts_control_words_and_surrogates_stay_text():
    pieces = verification.spell(tokenizer(), "a </s> ＜pad＞ <extra_id_0> \ud800")
    assert [piece for piece in pieces if piece in tokenizer().all_special_ids and piece != 2] == [1] == pieces[-1:]


def test_the_lean_passes_answer_as_the_librarys_model_does(judge):
    inputs = tokenizer()(["Is it so?", "Ana joined Oslo University. Did she?"], padding=True, return_tensors="pt")
    answers = [tokenizer().encode(answer)[0] for answer in ANSWERS]
    stock = AutoModelForSeq2SeqLM.from_pretrained(judge)
    yes = stock(**inputs, decoder_input_ids=torch.zeros(2, 1, dtype=torch.long)).logits[:, 0, answers].softmax(-1)[:, 0]
    found = Verifier(judge).log_odds(**inputs, answers=answers, precision="exact")
    assert found.sigmoid().tolist() == pytest.approx(yes.tolist(), abs=1e-4)


def scored(model, **options):
    documents = predict(model, model.processor, TEXTS, **ASKED, **options)
    return {(number, link): link.score for number, each in enumerate(documents) for link in each.relations}


def test_by_default_only_what_a_model_was_not_trained_on_is_verified(judge, monkeypatch):
    monkeypatch.setattr(verification, "_OF_A_SECOND_NAME", 0.0)  # Else one name's score depends on the other's.
    model, _ = named_model(verifier=judge, trusted_relations=["knows"])
    plain, usual, verified = (scored(model, verify=verify) for verify in (False, None, True))
    assert plain == scored(named_model()[0])
    for label, expected in {"knows": plain, "lives in": verified}.items():
        only = [
            {key: s for key, s in found.items() if key[1].type == label} for found in (usual, expected, plain, verified)
        ]
        assert only[0] == pytest.approx(only[1], abs=1e-5)
        assert only[2] != only[3]


@pytest.mark.parametrize("helps", [False, True])
def test_dev_data_decides_whether_what_a_model_was_trained_on_is_verified(judge, tmp_path, helps):
    model, processor = named_model(verifier=judge, trusted_relations=ASKED["relations"])
    dev = list(predict(model, processor, TEXTS, **ASKED, verify=helps))
    arguments = TrainingArguments(tmp_path, use_cpu=True)
    ASPTrainer(model, arguments, eval_dataset=dev, processing_class=processor).choose_verification()
    assert (model.config.trusted_relations == ASKED["relations"]) != helps
    assert scored(model) == scored(model, verify=helps)


def test_a_whole_model_carries_its_verifier(judge, tmp_path):
    elsewhere = shutil.copytree(judge, tmp_path / "judge")
    model, _ = named_model(verifier=str(elsewhere))
    expected = scored(model)
    model.save_pretrained(tmp_path / "whole")
    shutil.rmtree(elsewhere)
    loaded = load(tmp_path / "whole")[0]
    loaded.save_pretrained(tmp_path / "whole")
    assert expected and scored(pickle.loads(pickle.dumps(loaded))) == pytest.approx(expected, abs=1e-5)


@pytest.fixture
def taught(judge, tmp_path):
    """A whole model whose verifier has an adapter."""
    model, _ = named_model(verifier=judge)
    plain, layer = scored(model), "decoder.block.0.layer.1.EncDecAttention.v"
    rows, columns = model.verifier.model.get_submodule(layer).weight.shape
    adapter = {f"backbone.{layer}{DOWN}": torch.randn(2, columns), f"backbone.{layer}{UP}": torch.randn(rows, 2)}
    model.verifier, model.config.has_verifier_adapter = Verifier(judge, adapter=adapter), True
    model.save_pretrained(tmp_path / "taught")
    assert scored(model) != pytest.approx(plain, abs=1e-3)
    return SimpleNamespace(folder=tmp_path / "taught", scores=scored(model), plain=plain)


def test_what_a_verifier_was_taught_stays_through_saving_and_copying(taught):
    load(taught.folder)[0].save_pretrained(taught.folder)
    model = pickle.loads(pickle.dumps(load(taught.folder)[0]))
    assert scored(model) == pytest.approx(taught.scores, abs=1e-5)


@pytest.mark.parametrize("lora", [False, True])
def test_a_model_that_goes_on_from_another_has_its_taught_verifier(taught, tmp_path, lora):
    prepare_model(taught.folder, [labelled(TEXTS[0], [("Ana", "person")])], lora=lora)[0].save_pretrained(
        tmp_path / "later"
    )
    later = [load(tmp_path / "later")[0], *(load_adapters(tmp_path / "later") if lora else ())]
    first, *others = (verification.ask(each, {"Is it so?"}, "exact") for each in (load(taught.folder)[0], *later))
    assert others == [pytest.approx(first, abs=1e-5)] * len(later)


def test_another_verifier_does_not_get_the_adapter(taught, judge, tmp_path):
    model = AutoModel.from_pretrained(taught.folder, verifier=str(shutil.copytree(judge, tmp_path / "other")))
    model.save_pretrained(taught.folder)
    assert scored(load(taught.folder)[0]) == pytest.approx(taught.plain, abs=1e-5)


def test_a_verifiers_adapter_that_is_missing_or_foreign_is_refused(taught):
    save_file({f"backbone.nowhere{DOWN}": torch.ones(2, 2)}, taught.folder / FILE)
    with pytest.raises(ValueError, match=f"{FILE} is not for"):
        scored(load(taught.folder)[0])
    (taught.folder / FILE).unlink()
    with pytest.raises(ValueError, match=f"lacks {FILE}"):
        load(taught.folder)


@pytest.mark.parametrize(("base", "verifier"), [("google/flan-t5-base", "google/flan-t5-base"), (None, None)])
def test_an_older_adapter_of_open_gets_the_verifier_but_not_for_what_it_learnt(base, verifier):
    stored = json.loads(named_model(relation_labels=["sued"])[0].config.to_json_string())
    del stored["verifier"], stored["trusted_relations"]
    config = ASPConfig.from_dict(stored | {"format_version": 2, "base_model": base})
    assert (config.verifier, config.trusted_relations) == (verifier, ["sued"] if verifier else [])


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("nested", [False, True])
def test_a_low_threshold_finds_more_entities_and_loses_none(named, nested):
    model, processor = named_model(nested=nested) if named else random_model("ere", nested=nested)
    with torch.no_grad():
        model.heads.brackets.open[-1].bias.sub_(2)
    asked = ASKED if named else {}
    usual, eager = (list(predict(model, processor, TEXTS, threshold=each, **asked)) for each in (None, 0.01))
    new = [span for old, more in zip(usual, eager, strict=True) for span in more.entities if span not in old.entities]
    assert new and all(0.01 <= span.score < 0.5 for span in new)
    assert all(
        {s for s in old.entities if s.score > 0.01} <= set(more.entities)
        for old, more in zip(usual, eager, strict=True)
    )
    assert any(document.entities[link.head] in new for document in eager for link in document.relations)


def test_drafting_is_exact_at_a_low_threshold_too():
    model, processor = random_model("ner")
    drafted, stepwise = (
        list(predict(model, processor, TEXTS, threshold=0.05, decoding=way)) for way in ("drafted", "stepwise")
    )
    assert drafted == stepwise
