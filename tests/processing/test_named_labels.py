"""Labels named at call time: what is asked, what the model computes, and how it is trained."""

import json
from dataclasses import replace
from functools import cache
from itertools import product

import pytest
import torch
from processes import python
from tiny import DOCUMENTS, QUICK, TEXTS, labelled, named_model, random_model, structure, tokenizer
from transformers import TrainingArguments, pipeline

from asp_hf import ASPTrainer, DataError, Document, Span, load, load_adapters, predict, prepare_model, train
from asp_hf.formats import load_dataset, read_documents, write_documents
from asp_hf.modeling.history import FORBIDDEN
from asp_hf.processing.questions import as_words
from asp_hf.training.sampler import LengthSampler

ASKED = {"labels": ["person", "Big_City", "PHONE-NUMBER"], "relations": ["works_for", "Knows"]}
MANY = [f"kind {number}" for number in range(11)]


@cache
def extract(**settings):
    return pipeline("asp-extract", model=named_model(**settings)[0])


def asked(document, entities, relations=()):
    return replace(document, asked={"entities": list(entities), "relations": list(relations)})


def prompt_of(inputs, row=0):
    return tokenizer().decode(inputs["input_ids"][row, : inputs["copy_range"][row, 0]])


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("Drug", "drug"),
        ("works_for", "works for"),
        ("PHONE-NUMBER", "phone number"),
        ("OrgBased_In", "org based in"),
        ("IPAddress", "ip address"),
        (" iPhone \n model", "iphone model"),
        ("URLs", "urls"),
    ],
)
def test_a_label_is_read_as_words(label, words):
    assert as_words(label) == words


def test_the_prompt_is_that_which_the_open_models_learnt():
    inputs = named_model()[1]("Go.", labels={"PER": "person", "City": None}, relations=["born_in"])
    assert prompt_of(inputs) == "entities: city, person; relations: born in; text:"
    assert tokenizer().decode(inputs["input_ids"][inputs["entity_names"] == 2]) == "person"
    assert tokenizer().decode(inputs["input_ids"][inputs["relation_names"] == 1]) == "born in"


def test_results_carry_the_callers_strings_whatever_their_order():
    results = extract()(TEXTS, **ASKED)
    assert {entity["entity_group"] for r in results for entity in r["entities"]} <= set(ASKED["labels"])
    assert {link["type"] for result in results for link in result["relations"]} == set(ASKED["relations"])
    assert extract()(TEXTS, **{key: names[::-1] for key, names in ASKED.items()}) == results
    assert json.loads(json.dumps(results)) == results


def test_labels_may_come_with_the_pipeline_the_call_or_the_input():
    expected = extract()(TEXTS[0], **ASKED)
    assert pipeline("asp-extract", model=extract().model, **ASKED)(TEXTS[0]) == expected
    assert pipeline("asp-extract", model=extract().model, labels=["other"])(TEXTS[0], **ASKED) == expected
    assert extract()({"text": TEXTS[0], **ASKED}, labels=["other"], relations=["else"]) == expected
    assert extract()(asked(Document(TEXTS[0]), *ASKED.values())) == expected
    assert extract()(TEXTS[0], **{key: iter(names) for key, names in ASKED.items()}) == expected


@pytest.mark.parametrize(("seed", "nested"), list(product(range(2), [True, False])))
def test_a_mixed_batch_gives_what_the_plain_loop_gives_each_input_alone(seed, nested):
    model, processor = named_model(seed, nested=nested, window=12)
    questions = [ASKED, {"labels": ["ship"]}, ASKED, {"labels": MANY, "relations": ["a", "b", "c"]}]
    inputs = [{"text": text, **question} for text, question in zip(TEXTS, questions, strict=True)]
    together = list(predict(model, processor, inputs))
    alone = list(predict(model, processor, inputs, batch_size=1, decoding="stepwise"))
    assert together == alone
    assert any(document.relations for document in together)
    scores = [[item.score for d in side for item in d.entities + d.relations] for side in (together, alone)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_a_named_model_is_the_fixed_model_whose_rows_its_names_give():
    model, processor = named_model()
    inputs = processor(TEXTS[0], labels=["a", "b", "c"], relations=["r", "s"])
    source = model.encode_rows(inputs, torch.arange(1))
    fixed, _ = random_model("ere", symmetric_relations=[])
    rows = {"brackets.types": source.types[0], "links.output": source.relations[0]}
    layers = {f"heads.{name}.weight": row[:, :-1] for name, row in rows.items()}
    layers |= {f"heads.{name}.bias": row[:, -1] for name, row in rows.items()}
    assert not fixed.load_state_dict(model.state_dict() | layers, strict=False).missing_keys
    found, expected = (each.generate(**inputs) for each in (model, fixed))
    assert len(found.links)
    torch.testing.assert_close(dict(found), dict(expected), atol=1e-4, rtol=0)


def test_a_shorter_list_of_names_is_padded_with_forbidden_rows():
    model, processor = named_model()
    inputs = processor([{"text": "Go.", "labels": ["a"]}, {"text": "Go.", "labels": ["a", "b"]}])
    types = model.encode_rows(inputs, torch.arange(2)).types
    assert (types[..., -1] == FORBIDDEN).tolist() == [[False, True], [False, False]]


def test_the_types_of_its_ends_rule_a_relations_other_pairs_out():
    def links(relations):
        result = extract()(TEXTS[3], labels=["a", "b", "c"], relations=relations)
        types = [entity["entity_group"] for entity in result["entities"]]
        return [(types[link["head"]], link["type"], types[link["tail"]]) for link in result["relations"]]

    free = links(["knows"])
    head, _, tail = free[0]
    assert links({"knows": (head, tail)}) == [link for link in free if link == free[0]] != free
    assert links({"K": ([head], "knows", None)}) == [(head, "K", link[2]) for link in free if link[0] == head]


def test_a_threshold_drops_what_is_less_likely_and_a_low_one_admits_more_relations():
    usual = extract()(TEXTS[3], **ASKED)
    given = {"text": TEXTS[3], "entities": usual["entities"]}  # A low threshold would also find more entities.
    sure, low = (extract()(given, **ASKED, threshold=threshold)["relations"] for threshold in (None, 0))
    assert [link for link in low if link["score"] > 0.5] == sure != low
    least = sorted(entity["score"] for entity in usual["entities"])[len(usual["entities"]) // 2]
    high = extract()(TEXTS[3], **ASKED, threshold=least)
    assert high["entities"] == [entity for entity in usual["entities"] if entity["score"] >= least]
    assert all(link["score"] >= least for link in high["relations"])


def test_more_labels_than_fit_are_asked_in_rounds(monkeypatch):
    model, processor = named_model(names_at_once=4, window=12)
    generate, widths = model.generate, []

    def watched(**inputs):
        widths.append((int(inputs["entity_names"].max()), int(inputs["relation_names"].max())))
        return generate(**inputs)

    monkeypatch.setattr(model, "generate", watched)
    (document,) = predict(model, processor, TEXTS[3:], labels=MANY, relations=MANY[:6])
    assert [relations for _, relations in widths] == [0, 3, 3]
    assert max(labels for labels, _ in widths) == 4
    assert {link.type for link in document.relations} & set(MANY[1:6:2])
    assert document.asked == {"entities": sorted(MANY), "relations": MANY[:6]}
    assert list(predict(model, processor, ["", TEXTS[3]], labels=MANY[::-1], relations=MANY[5::-1]))[1] == document


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "name the labels"),
        ({"labels": []}, "name the labels"),
        ({"relations": ["knows"]}, "name the labels"),
        ({"labels": "person"}, r"a list of names, such as \['person'\]"),
        ({"labels": ["a", " "]}, "blank"),
        ({"labels": ["a", "_\u200b"]}, "blank to the model"),
        ({"labels": {"a": ""}}, "blank to the model"),
        ({"labels": ["a", 3]}, "must be strings"),
        ({"labels": ["a", "a"]}, "repeated.*name it once"),
        ({"labels": ["a"], "relations": ["Works_For", "works for"]}, "both read so"),
        ({"labels": ["a"], "relations": {"r": ("a", "b")}}, "add that to the labels"),
        ({"labels": ["a"], "relations": {"r": ("a",)}}, r"\(head, tail\)"),
        ({"labels": ["a"], "threshold": 50}, "from 0 to 1"),
    ],
)
def test_bad_labels_get_an_error_that_says_what_to_do(options, advice):
    with pytest.raises(ValueError, match=advice):
        extract()("Ana left.", **options)


def test_a_model_with_fixed_labels_takes_none():
    model, _ = random_model("ere")
    with pytest.raises(ValueError, match=r"fixed labels.*asp-extract"):
        pipeline("asp-ere", model=model)("Ana left.", labels=["person"])
    with pytest.raises(ValueError, match=r"fixed labels.*asp-ere"):
        pipeline("asp-extract", model=model)


def test_an_export_takes_labels_without_the_package(tmp_path):
    extract().save_pretrained(tmp_path / "model")
    code = (
        "import json, sys; sys.modules['asp_hf'] = None; from transformers import pipeline; "
        "find = pipeline('asp-extract', model=sys.argv[1], trust_remote_code=True); "
        "print(json.dumps(find(sys.argv[2], **json.loads(sys.argv[3]))))"
    )
    output = python(code, tmp_path / "model", TEXTS[0], json.dumps(ASKED), home=tmp_path, HF_HUB_OFFLINE="1")
    assert json.loads(output.splitlines()[-1]) == extract()(TEXTS[0], **ASKED)
    assert 'labels=["person", "city"]' in (tmp_path / "model" / "README.md").read_text()


def test_what_was_asked_survives_json_lines_and_datasets(tmp_path):
    documents = [replace(asked(DOCUMENTS["ere"][0], ["PER"], ["At"]), links_only=True), DOCUMENTS["ere"][1]]
    write_documents(documents, tmp_path / "data.jsonl")
    assert list(read_documents(tmp_path / "data.jsonl")) == documents
    assert list(read_documents(load_dataset(tmp_path / "data.jsonl"))) == documents
    with pytest.raises(DataError, match="asked must be like"):
        Document("Go.", asked=["PER"])


MEETING = labelled("Ana met Bo in Oslo.", [("Ana", "person"), ("Bo", "person"), ("Oslo", "city")], [(0, 1, "met")])
CORPORA = [
    asked(MEETING, ["city"]),
    asked(MEETING, ["person"], ["met"]),
    asked(MEETING, ["ship", "person", "city"]),
]


@pytest.fixture(scope="module")
def trained(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    scores = train(backbone, CORPORA, CORPORA, output=folder, lora=True, max_steps=80, eval_steps=80, **QUICK)
    assert (scores["entity_f1"], scores["relation_f1"]) == (1, 1)
    return folder


def test_a_label_that_was_not_asked_is_no_negative_example(trained):
    model, processor = load(trained)
    found = predict(model, processor, CORPORA)
    assert [list(map(d.text_of, d.entities)) for d in found] == [["Oslo"], ["Ana", "Bo"], ["Ana", "Bo", "Oslo"]]
    assert model.config.entity_labels == model.config.relation_labels == []
    (unmerged,), people = load_adapters(trained), MEETING.keep_entities(lambda span: span.type == "person")
    assert structure(next(predict(unmerged, processor, CORPORA[1:2]))) == structure(people)


@pytest.mark.parametrize("named", [True, False])
def test_a_links_only_document_teaches_links_and_no_brackets(backbone, named):
    nested = [Span(0, 10), Span(8, 10)]
    given = replace(CORPORA[1], entities=nested, links_only=True)
    model, processor = prepare_model(backbone, [CORPORA[1], given], named_labels=named)
    model(**processor.collate(processor.training_examples([given])[0])).loss.backward()
    moved = {name.split(".")[0] for name, weight in model.heads.named_parameters() if weight.grad.any()}
    assert not model.config.nested
    assert {"links", "mentions"} <= moved
    assert not {"brackets", "draft", "entity_names"} & moved


def test_a_symmetric_relation_is_learnt_both_ways(backbone):
    _, processor = prepare_model(backbone, CORPORA, symmetric_relations=["met"])
    ((example,), _) = processor.training_examples(CORPORA[1:2])
    assert example.links == [(0, 1, 0), (1, 0, 0)]


SHIPS = [labelled("The Fram left.", [("Fram", "VESSEL")])] * 4


def test_going_on_replays_the_models_own_answers_and_keeps_it_open(trained, tmp_path):
    model, processor = prepare_model(trained, SHIPS, lora=True, names={"VESSEL": "ship"})
    data = {"train_dataset": SHIPS, "processing_class": processor}
    trainer = ASPTrainer(model, TrainingArguments(tmp_path, max_steps=1), **data)
    assert trainer.epoch_length == 4 + 40
    prompts = {tuple(example.rows[0].prompt.entity_labels) for example in trainer.train_dataset[4:]}
    assert ("VESSEL",) in prompts
    assert len(prompts) > 10
    assert len(ASPTrainer(model, TrainingArguments(tmp_path), replay=0, **data).train_dataset) == 4

    trainer.train()
    trainer.save_model()
    model, processor = load(tmp_path)
    assert prompt_of(processor("Go.")) == "entities: ship; text:"
    assert next(predict(model, processor, CORPORA[1:2])).relations == MEETING.relations


def test_a_new_model_has_nothing_to_replay(backbone, tmp_path):
    model, processor = prepare_model(backbone, SHIPS, named_labels=True)
    trainer = ASPTrainer(model, TrainingArguments(tmp_path), train_dataset=SHIPS, processing_class=processor)
    assert len(trainer.train_dataset) == 4
    with pytest.raises(ValueError, match="has not learnt relations"):
        processor("Go.", relations=["met"])


def test_each_epoch_draws_other_examples_to_replay():
    sampler = LengthSampler([1] * 50, batch_size=2, seed=0, pool=45, drawn=3)
    first = sorted(sampler)
    sampler.set_epoch(1)
    assert first[:5] == sorted(sampler)[:5] == list(range(5))
    assert len(first) == len(sampler) == 8
    assert first != sorted(sampler)


def test_the_commands_name_labels(trained, command, tmp_path):
    status, output, _ = command("predict", trained, "--text", MEETING.text, "--labels", "P", "--relations", "Met",
                                "--names", "P=person", "--html", tmp_path / "page.html")  # fmt: skip
    found = json.loads(output)
    assert (status, [entity["type"] for entity in found["entities"]]) == (0, ["P", "P"])
    assert [link["type"] for link in found["relations"]] == ["Met"]
    assert "Met" in (tmp_path / "page.html").read_text()
    assert "--labels person city" in command("predict", trained, "--text", "Go.")[2]

    gold = tmp_path / "gold.jsonl"
    write_documents([replace(MEETING, entities=[Span(0, 3, "P"), Span(8, 10, "P"), Span(14, 18, "L")])], gold)
    flags = ["evaluate", trained, gold, "--labels", "P", "--names", "P=person", "Q=ship"]
    _, output, warning = command(*flags)
    assert (json.loads(output)["entity_f1"], json.loads(output)["relation_f1"]) == (1, 1)
    assert "'Q'" in warning
    assert "add that to the labels" in command(*flags, "--ends", "met=P,L")[2]
    write_documents(CORPORA, gold)
    assert json.loads(command("evaluate", trained, gold)[1])["entity_f1"] == 1
