"""A model learns events as spans and links, and gives them back as events."""

import json
from dataclasses import replace

import pytest
from made_up_events import HIRING, meaning, random_events

from asp_hf import DataError, Document, Event, Relation, pipeline, prepare_model
from asp_hf.formats import write_documents
from asp_hf.processing.event_links import events_as_links, links_as_events


def test_events_become_links_and_return():
    for document in map(random_events, range(50)):
        copy = links_as_events(events_as_links(document), ["Buy", "Life:Die"], ["Theme", "ARG0", "ARG1", "ARG2"])
        assert (meaning(copy), copy.entities, copy.relations) == (meaning(document), document.entities, [])


@pytest.mark.parametrize("named", [[], pytest.param(["--named-labels"], marks=pytest.mark.slow)])
def test_events_are_learnt_from_brat_beside_relations(backbone, command, tmp_path, named):
    gold, data, model = replace(HIRING, relations=[Relation(2, 3, "Knows")]), tmp_path / "brat", tmp_path / "model"
    write_documents([gold], data, "brat")
    rates = ("--learning-rate", 5e-3, "--head-learning-rate", 5e-3, "--max-steps", 120, "--save-steps", 120)
    status, _, error = command(
        "train", "--model", backbone, "--lora", "--train", data, "--output", model, *rates, *named
    )
    assert status == 0, error
    scores = json.loads(command("evaluate", model, data)[1])
    assert [scores[f"{name}_f1"] for name in ("entity", "relation", "trigger", "argument_attached")] == [1] * 4
    found = Document.from_dict({"text": gold.text, **json.loads(json.dumps(pipeline(model)(gold.text)))})
    assert (meaning(found), found.relations) == (meaning(gold), gold.relations)


def test_what_links_cannot_express_is_counted_or_refused(backbone):
    document = replace(HIRING, events=[*HIRING.events, Event("Hire", 1), Event("Fire", 1), Event("Quit")])
    model, processor = prepare_model(backbone, [document])
    assert model.config.event_labels == ["Anger", "Fire", "Hire"]
    assert sorted(processor.training_examples([document])[1].values()) == [1, 1]
    with pytest.raises(DataError, match="'Cause' is both a role"):
        prepare_model(backbone, [replace(HIRING, relations=[Relation(0, 2, "Cause")])])
