"""Events from templates, with scripted models."""

import json

import pytest
from made_up_events import DEAL, script_models, verified_model
from processes import python
from tiny import TEXTS, named_model, random_model

from asp_hf import DataError, predict
from asp_hf.processing.pipeline_asp import ASPPipeline
from asp_hf.processing.templates import Template

TRIP = {"trip": "{who:person} went to {place} on {date}"}


def rows(document):
    return [[f"{a.role}={document.text_of(document.entities[a.entity])}" for a in e.arguments] for e in document.events]


@pytest.fixture
def found(monkeypatch):
    def found(text, *true, events=DEAL, **options):
        found.claims = script_models(monkeypatch, true)
        return next(predict(*verified_model(), [text], events=events, **options))

    return found


def test_a_slot_takes_its_own_words_into_a_claim_and_out_of_it():
    template = Template.parse("cut", "The firm { company } cut {jobs : number} jobs in {place} for {n} weeks.")
    assert [(slot.role, slot.type) for slot in template.slots[:2]] == [("company", "company"), ("jobs", "number")]
    assert template.claim({0: "A", 1: "5"}) == "The firm A cut 5 jobs"
    assert template.claim({0: "A", 1: "{5}", 3: "two"}) == "The firm A cut {5} jobs for two weeks"
    assert [template.relation(number) for number in (1, 2)] == ["cut", "cut in"]


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("{a} bought <HERE> {b for {c}", "never closed"),
        ("{a} bought b <HERE> } {c}", "closes no slot"),
        ("{a} bought <HERE> {}", "a slot is"),
        ("{a} bought <HERE> {b:}", "a slot is"),
        ("{firm} bought <HERE> {firm}", "is repeated"),
        ("{a}, <HERE> {b} met", "must say what happened"),
        ("{a} resigned <HERE>", "two slots"),
    ],
)
def test_a_malformed_template_is_refused_with_its_place(marked, cause):
    text, place = marked.replace(" <HERE> ", " ").removesuffix(" <HERE>"), marked.index("<HERE>")
    with pytest.raises(
        DataError, match=f"template of 'x', at character {min(place, len(text)) + 1}: .*{cause}"
    ) as error:
        ASPPipeline(verified_model()[0], events={"x": text})
    assert " ".join(str(error.value).split()).endswith(marked)


def test_events_need_templates_and_a_model_that_reads_names():
    with pytest.raises(DataError, match="must map each type"):
        next(predict(*verified_model(), ["A."], events=list(DEAL.values())))
    with pytest.raises(ValueError, match="such as `open`"):
        next(predict(*random_model("ere"), ["A."], events=DEAL))


def test_two_events_in_a_sentence_keep_their_own_prices_and_share_a_date_before_both(found):
    text = "It rained. On Monday Acme bought Zed for $5, and Norvik bought Halden."
    deals = ("Acme acquired Zed", "Norvik acquired Halden")
    document = found(text, *(deal + more for deal in deals for more in ("", " for $5", " on Monday")))
    first, second = rows(document)
    assert first == ["buyer=Acme", "target=Zed", "price=$5", "date=Monday"]
    assert second == ["buyer=Norvik", "target=Halden", "date=Monday"]
    assert document.relations == []


def test_names_that_recur_or_fit_both_ways_make_one_event(found):
    document = found("Acme bought Zed, said Acme.", "Acme acquired Zed", "Zed acquired Acme")
    assert rows(document) == [["buyer=Acme", "target=Zed"]]


def test_a_name_in_brackets_makes_no_second_event_but_a_list_does(found):
    true = ("Acme acquired Zed", "Acme acquired Halden")
    assert [len(found(f"Acme bought {text}.", *true).events) for text in ("Zed (Halden)", "Zed and Halden")] == [1, 2]


@pytest.mark.parametrize(("text", "count"), [("Ana and Bo", 2), ("Ana, Bo", 1)])
def test_a_slot_takes_several_fillers_only_from_a_list(found, text, count):
    events = {"deal": "{buyer:company} acquired {target:company} from {person}"}
    true = ["Acme acquired Zed" + more for more in ("", " from Ana", " from Bo")]
    assert len(found(f"Acme bought Zed from {text}.", *true, events=events).events[0].arguments) == 2 + count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Acme has agreed to buy Zed.", 0),
        ("Acme didn't buy Zed.", 0),
        ("Zed will be bought by Acme.", 0),
        ("Ana denied that Acme bought Zed.", 0),
        ("If Acme buys Zed, prices rise.", 0),
        ("Acme's purchase of Zed fell through.", 0),
        ("Did Acme buy Zed?", 0),
        ("Acme nearly bought Zed.", 0),
        ("Reports that Acme bought Zed are false.", 0),
        ("Acme bought nearly all of Zed, but why?", 1),
        ("Acme, which will not comment, bought Zed.", 1),
        ("Prices may rise, since Acme bought Zed in May.", 1),
        ("Acme bought Zed and plans to close it.", 1),
    ],
)
def test_what_is_denied_or_planned_is_no_event_whatever_the_verifier_says(found, text, count):
    assert len(found(text, "Acme acquired Zed").events) == count


def test_a_template_may_ask_for_plans(found):
    events = {"plan": "{buyer:company} plans to acquire {target:company}"}
    assert found("Acme has agreed to buy Zed.", "Acme plans to acquire Zed", events=events).events


def test_a_second_look_adds_an_entity_in_reading_order_and_only_for_an_event(found):
    text, options = "Rojo was acquired by Acme. Ana met Bo.", {"labels": ["person"], "relations": ["met"]}
    document = found(text, "Acme acquired Rojo", "Ana met Bo", **options)
    assert [document.text_of(span) for span in document.entities] == ["Rojo", "Acme", "Ana", "Bo"]
    assert (rows(document), [(r.head, r.tail) for r in document.relations]) == (
        [["buyer=Acme", "target=Rojo"]],
        [(2, 3)],
    )
    assert len(found(text, **options).entities) == 3
    assert not found({"text": text, "entities": [{"start": 21, "end": 25}]}, "Acme acquired Rojo").events


def test_a_sentence_in_other_words_gets_a_second_look_if_the_verifier_sees_the_event(found):
    assert found("Acme took over Rojo.", "Acme acquired something", "Acme acquired Rojo").events
    assert not found("Acme took over Rojo.", "Acme acquired Rojo").events


def test_a_second_look_follows_when_the_first_pair_was_wrong(found):
    assert rows(found("Acme acquired Rojo, said Zed.", "Acme acquired Rojo")) == [["buyer=Acme", "target=Rojo"]]


def test_without_the_verifier_the_head_decides(found):
    document = found("Acme bought Zed.", verify=False)
    assert (rows(document), document.events[0].score, found.claims) == ([["buyer=Acme", "target=Zed"]], 0.6, [])


def test_the_pipeline_gives_plain_values_and_the_key_only_when_events_are_asked():
    extract = ASPPipeline(named_model()[0], threshold=0.02)
    results = extract(TEXTS, events=TRIP)
    assert json.loads(json.dumps(results)) == results and results[2]["events"] == []
    result = next(result for result in results if result["events"])
    assert result["events"][0].keys() == {"type", "score", "trigger", "arguments"}
    assert all(event["arguments"][0]["role"] == "who" for event in result["events"])
    assert "events" not in extract(TEXTS[1], labels=["person"])


@pytest.mark.slow
def test_remote_code_finds_the_same_events(tmp_path):
    extract, options = ASPPipeline(named_model()[0]), {"events": TRIP, "threshold": 0.02}
    extract.save_pretrained(tmp_path / "model")
    code = (
        "import json, sys; sys.modules['asp_hf'] = None; from transformers import pipeline; "
        "find = pipeline('asp-extract', model=sys.argv[1], trust_remote_code=True); "
        f"print(json.dumps(find({TEXTS!a}, **{options!a})))"
    )
    results = json.loads(python(code, tmp_path / "model", home=tmp_path, HF_HUB_OFFLINE="1").splitlines()[-1])
    assert results == extract(TEXTS, **options)
    assert any(result["events"] for result in results)
