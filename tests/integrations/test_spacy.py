"""The spaCy component, against the pipelines that it wraps."""

import tomllib
from importlib.metadata import EntryPoint

import pytest
import spacy
import torch
from corpora import ROOT
from pipelines import bundled
from spacy.pipeline import merge_entities
from spacy.tokens import Doc, DocBin, Span
from tiny import TEXTS, named_model, random_model

import asp_hf

# As spaCy loads it, but from this checkout, which need not be the one that is installed.
POINTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["spacy_factories"]
EntryPoint("asp", POINTS["asp"], "spacy_factories").load()
TEXT = "Marta Olsen works for Siemens in Munich. She likes it."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("asp_hf.integrations.spacy_component.pipeline", lambda model: bundled(f"asp-{model}"))
        nlp.add_pipe("asp", config={"model": "ere"})
        nlp.add_pipe("asp", name="coref", config={"model": "coref"})
    return nlp


def found(doc):
    return {
        "ents": [(span.text, span.label_) for span in doc.ents],
        "spans": {key: [(span.start, span.end, span.label_) for span in group] for key, group in doc.spans.items()},
        "relations": [(link.head.text, link.type, link.tail.text) for link in doc._.asp_relations],
        "clusters": [[span.text for span in cluster] for cluster in doc._.asp_clusters],
    }


def test_entities_relations_and_clusters_are_set(nlp):
    doc = nlp(TEXT)
    assert found(doc)["ents"] == [("Marta Olsen", "Peop"), ("Siemens", "Org"), ("Munich", "Loc")]
    assert ("Marta Olsen", "Work_For", "Siemens") in found(doc)["relations"]
    assert found(doc)["clusters"][0] == ["Marta Olsen", "She"]
    assert doc.spans["asp"].attrs["scores"] == [entity["score"] for entity in bundled("asp-ere")(TEXT)["entities"]]
    assert found(nlp(doc.copy())) == found(doc)


def test_a_doc_bin_keeps_everything_without_user_data(nlp):
    doc = nlp(TEXT)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert found(stored) == found(doc)


def linked(doc):
    return found(doc)["relations"], found(doc)["clusters"]


def test_merging_tokens_afterwards_moves_no_span(nlp):
    text = "Marta Olsen works for Halden Robotics. She lives in New York."
    doc, merged = nlp(text), merge_entities(nlp(text))
    assert len(merged) < len(doc)
    assert all(linked(doc))
    for later in (merged.copy(), Doc(nlp.vocab).from_bytes(merged.to_bytes()), merged):
        assert linked(later) == linked(doc)
        assert [span.text for span in later.spans["asp"]] == [span.text for span in doc.spans["asp"]]


def test_joined_docs_and_json_keep_relations_and_clusters(nlp):
    first, second = nlp(TEXT), nlp("Bo Lund lives in Oslo. He is a baker.")
    assert linked(Doc(spacy.blank("en").vocab).from_json(first.to_json())) == linked(first)
    joined = Doc.from_docs([first, second])
    assert linked(joined) == tuple(a + b for a, b in zip(linked(first), linked(second), strict=True))
    assert joined._.asp_relations[0].score == pytest.approx(first._.asp_relations[0].score, abs=1e-4)


def test_a_forked_worker_uses_one_thread(nlp, monkeypatch):
    counts = []
    monkeypatch.setattr(torch, "set_num_threads", counts.append)
    nlp(TEXT)
    monkeypatch.setattr(nlp.get_pipe("asp"), "process", -1)
    nlp(TEXT)
    assert counts == [1]


def test_pipe_decodes_a_batch_at_once(nlp, monkeypatch):
    texts = [TEXT, "", "Ana lives in Oslo."]
    expected = [found(nlp(text)) for text in texts]
    model, calls = bundled("asp-ere").model, []
    generate = model.generate
    monkeypatch.setattr(model, "generate", lambda **inputs: calls.append(inputs) or generate(**inputs))
    assert [found(doc) for doc in nlp.pipe(texts)] == expected
    assert len(calls) == 1


def test_earlier_entities_stay_where_there_is_room(nlp):
    doc = nlp.make_doc("Ana lives in Oslo today.")
    doc.ents = [Span(doc, 2, 4, "OLD"), Span(doc, 4, 5, "DATE")]
    assert found(nlp(doc))["ents"] == [("Ana", "Peop"), ("Oslo", "Loc"), ("today", "DATE")]


def test_overlapping_spans_are_all_kept_and_widened_to_tokens(tmp_path):
    random_model("ner")[0].save_pretrained(tmp_path)
    nlp = spacy.blank("en")
    nlp.add_pipe("asp", config={"model": str(tmp_path)})
    text = f"{TEXTS[3]} The U.S. 3.5km e.g."
    doc, entities = nlp(text), asp_hf.pipeline(tmp_path)(text)
    assert 0 < len(doc.ents) < len(entities)
    for span, entity in zip(doc.spans["asp"], entities, strict=True):
        assert span.start_char <= entity["start"] < entity["end"] <= span.end_char


@pytest.mark.parametrize(
    "asked",
    [
        {"labels": ["person", "U.S. city"], "relations": ["lives in"], "threshold": 0.01},
        {"labels": {"PER": "person", "home town": "city"}, "relations": {"lives in": ("PER", "home town")}},
    ],
)
def test_a_saved_pipeline_asks_the_same_labels(asked, tmp_path):
    named_model()[0].save_pretrained(tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("asp", config={"model": str(tmp_path / "model"), **asked})
    nlp.to_disk(tmp_path / "nlp")
    doc, expected = spacy.load(tmp_path / "nlp")(TEXTS[3]), asp_hf.pipeline(tmp_path / "model")(TEXTS[3], **asked)
    assert (
        [span.label_ for span in doc.spans["asp"]] == [entity["entity_group"] for entity in expected["entities"]] != []
    )
    assert [link.score for link in doc._.asp_relations] == [link["score"] for link in expected["relations"]]
