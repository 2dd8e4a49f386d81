"""Trigger and argument scores, against counts made in another way."""

from dataclasses import replace
from random import Random

import pytest
from made_up_events import HIRING, random_events
from sklearn.metrics import precision_recall_fscore_support

from asp_hf import Argument
from asp_hf.metrics import score

FIELDS = {
    "trigger": ("type", "trigger"),
    "trigger_boundary": ("trigger",),
    "argument": ("type", "role", "span"),
    "argument_boundary": ("type", "span"),
    "argument_attached": ("type", "trigger", "role", "span"),
}


def spoilt(document, random):
    def argument(old):
        return Argument(random.choice([old.role, "Theme"]), random.choice([old.entity, old.entity, 0]))

    events = [
        replace(event, type=random.choice([event.type, "Buy"]), trigger=random.choice([event.trigger] * 3 + [1]))
        for event in document.events[random.randrange(2) :]
    ]
    return replace(document, events=[replace(each, arguments=list(map(argument, each.arguments))) for each in events])


def facts(documents, fields):
    for number, record in enumerate(document.to_dict() for document in documents):
        spans = [f"{span['start']}-{span['end']}" for span in record["entities"]]
        for event in record["events"]:
            row = {"type": event["type"], "trigger": spans[event["trigger"]]}
            rows = [row | {"role": each["role"], "span": spans[each["entity"]]} for each in event["arguments"]]
            yield from (str([number, *map(each.get, fields)]) for each in (rows if "span" in fields else [row]))


@pytest.mark.parametrize("metric", FIELDS)
def test_scores_agree_with_scikit_learn(metric):
    gold = list(map(random_events, range(40)))
    predicted = [spoilt(document, Random(seed)) for seed, document in enumerate(gold)]
    sides = [set(facts(side, FIELDS[metric])) for side in (gold, predicted)]
    everything = sorted(set.union(*sides))
    expected = precision_recall_fscore_support(*([x in side for x in everything] for side in sides), average="binary")
    scores = score(gold, predicted)
    assert 0 < expected[2] < 1
    assert [scores[f"{metric}_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(expected[:3])


def test_triggers_do_not_count_as_entities():
    scores = score([HIRING], [HIRING.keep_entities(lambda span: span.type != "Anger")], task="ere")
    assert (scores["entity_f1"], scores["trigger_recall"], scores["argument_recall"]) == (1, 0.5, 0.6)
    assert "relation_f1" not in scores
