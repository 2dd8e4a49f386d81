"""What the bundled `open` must find, and must not. The sentences are model-written, and none was trained on."""

import pytest
from datasets import Dataset, Features

import asp_hf

PERSONAL = ["person", "address", "phone number", "email", "id number", "date of birth"]
DESCRIBED = {
    "drug": "the name of a medicine that a patient takes or is given",
    "disease": "an illness or condition that a patient has been diagnosed with",
}


@pytest.fixture(scope="module")
def extract():
    return asp_hf.pipeline("open")


@pytest.mark.parametrize("verify", [True, False])
@pytest.mark.parametrize(
    ("text", "labels", "relation", "pairs"),
    [
        ("Flask depends on Werkzeug.", ["software"], "depends on", [("Flask", "Werkzeug")]),
        ("Doxycycline is given for Lyme disease.", ["drug", "disease"], "treats", [("Doxycycline", "Lyme disease")]),
        ("Corvex Labs was bought by Siemens.", ["company"], "acquired", [("Siemens", "Corvex Labs")]),
        ("Siemens did not buy Corvex Labs.", ["company"], "acquired", []),
        ("Tim Cook did not found Apple.", ["person", "company"], "founded", []),
    ],
)
def test_a_relation_is_found_where_it_is_stated(extract, text, labels, relation, pairs, verify):
    found = extract(text, labels=labels, relations=[relation], verify=verify)
    words = [entity["word"] for entity in found["entities"]]
    assert len(words) == 2
    assert [(words[link["head"]], words[link["tail"]]) for link in found["relations"]] == pairs


def test_a_plan_that_was_dropped_is_no_fact(extract):
    found = extract("Kraft dropped its plan to acquire Unilever.", labels=["company"], relations=["acquired"])
    assert (len(found["entities"]), found["relations"]) == (2, [])


@pytest.mark.parametrize(
    ("text", "labels", "words"),
    [
        (
            "Complaint from Robert Hill and Susan Hill, policy POL-2291-7743.",
            PERSONAL,
            "Robert Hill|Susan Hill|POL-2291-7743",
        ),
        ("My IBAN is NO93 8601 1117 947.", ["IBAN"], "NO93 8601 1117 947"),
        ("I live at 27 Larkfield Road, Leeds LS8 2QT.", ["address"], "27 Larkfield Road, Leeds LS8 2QT"),
        ("Start dapsone 50 mg twice daily for leprosy.", DESCRIBED, "dapsone|leprosy"),
    ],
)
def test_personal_details_and_described_labels(extract, text, labels, words):
    assert [entity["word"] for entity in extract(text, labels=labels)["entities"]] == words.split("|")


def test_a_graphs_facts_reach_through_a_possessive_and_a_description(extract):
    texts = [
        "Antonin Dvorak was born in Nelahozeves. His opera Rusalka was first sung in 1901.",
        "Halden Robotics makes welding arms. The company is based in Trondheim.",
    ]
    edges = {(head, key, tail) for head, tail, key in asp_hf.build_graph(texts, model=extract).edges(keys=True)}
    assert {("Antonin Dvorak", "created", "Rusalka"), ("Halden Robotics", "based in", "Trondheim")} <= edges


def test_events_fill_the_columns_of_a_dataset(extract):
    deal = {"deal": "{buyer:company} acquired {target:company}"}
    dataset = Dataset.from_dict({"text": ["", "Siemens bought Corvex Labs."]})
    typed = Features(dataset.features | asp_hf.features["events"])
    mapped = dataset.map(lambda row: extract(row["text"], events=deal), features=typed, new_fingerprint="unhashed")
    assert [[each["role"] for event in events for each in event["arguments"]] for events in mapped["events"]] == [
        [],
        ["buyer", "target"],
    ]
