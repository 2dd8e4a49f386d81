"""Scores against the CoNLL reference scorer's test cases, seqeval, and cases worked out on paper."""

import json
import random
from dataclasses import replace
from itertools import permutations

import pytest
from corpora import corpus
from pytest import approx

from asp_hf.cli import main
from asp_hf.formats import read_documents, write_documents
from asp_hf.metrics import EVALUATE_MODULE, bootstrap, score
from asp_hf.processing.document import DataError, Document, Relation, Span

TEXT = "Ana met Bo in Oslo"
ANA, BO, OSLO = Span(0, 3, "PER"), Span(8, 10, "PER"), Span(14, 18, "LOC")
GOLD = Document(TEXT, entities=[ANA, BO, OSLO], relations=[Relation(0, 1, "Met"), Relation(0, 2, "In")])
PREDICTED = Document(
    TEXT,
    entities=[replace(OSLO, type="ORG"), BO, ANA],
    relations=[Relation(1, 2, "Met"), Relation(2, 0, "In"), Relation(2, 0, "In")],
)


def run_score(capsys, *arguments):
    assert main(["score", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out)


def test_coreference_equals_the_reference_scorer(capsys):
    folder = corpus("scorer_cases")
    checked = 0
    for case in json.loads((folder / "expected.json").read_text()):
        scores = run_score(capsys, folder / case["key"], folder / case["response"])
        for ours, theirs in (("muc", "muc"), ("b3", "bcub"), ("ceafe", "ceafe")):
            if expected := case["expected"].get(theirs):
                assert sum(abs(scores[f"{ours}_{name}"] - expected[name]) for name in expected) < 1e-4, case["id"]
                checked += 1
        assert scores["conll_f1"] == approx((scores["muc_f1"] + scores["b3_f1"] + scores["ceafe_f1"]) / 3)
    assert checked == 28 + 16 + 10


def test_coreference_sums_counts_over_documents():
    a, b, c = Span(0, 3), Span(8, 10), Span(14, 18)
    gold = [Document(TEXT, clusters=[[a, b, c]]), Document(TEXT, clusters=[[a, b]])]
    scores = score(gold, [gold[0], Document(TEXT)])
    assert (scores["muc_recall"], scores["b3_recall"], scores["ceafe_recall"]) == approx((2 / 3, 3 / 5, 1 / 2))
    assert (scores["mention_precision"], scores["mention_recall"]) == approx((1, 3 / 5))


def test_ceaf_e_finds_the_best_of_all_pairings():
    def random_clusters():
        places = [generator.randrange(5) for _ in TEXT]
        return [[Span(at, at + 1) for at, place in enumerate(places) if place == cluster] for cluster in range(4)]

    def dice(left, right):
        return 2 * len(set(left) & set(right)) / (len(left + right) or 1)

    generator = random.Random(0)
    for _ in range(100):
        gold, predicted = random_clusters(), random_clusters()
        best = max(sum(map(dice, gold, order)) for order in permutations(predicted))
        scores = score([Document(TEXT, clusters=gold)], [Document(TEXT, clusters=predicted)])
        assert scores["ceafe_recall"] == approx(best / sum(map(bool, gold)))


@pytest.mark.parametrize("prefixes", ["BI", "BIES"])
def test_entities_equal_seqeval(prefixes):
    from seqeval.metrics import classification_report

    generator = random.Random(0)
    tags = ["O"] * 4 + [f"{prefix}-{label}" for prefix in prefixes for label in ("PER", "LOC", "ORG")]
    gold = [generator.choices(tags, k=12) for _ in range(200)]
    predicted = [[generator.choice([tag, tag, tag, generator.choice([*tags, "B-NEW"])]) for tag in row] for row in gold]
    scores = score(*(read_documents({"tokens": ["w"] * 12, "tags": row} for row in rows) for rows in (gold, predicted)))

    report = classification_report(gold, predicted, output_dict=True, zero_division=0)
    for ours, theirs in (("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")):
        assert scores[f"entity_{ours}"] == approx(report["micro avg"][theirs])
        assert scores[f"entity_macro_{ours}"] == approx(report["macro avg"][theirs])
    for label in ("PER", "LOC", "ORG", "NEW"):
        assert list(scores["entity_labels"][label].values()) == approx(list(report[label].values()))


def test_relations_strict_and_by_boundaries():
    scores = score([GOLD], [PREDICTED])
    assert (scores["entity_f1"], scores["entity_boundary_f1"]) == approx((2 / 3, 1))
    assert (scores["relation_f1"], scores["relation_boundary_f1"]) == (0, 0.5)


def test_symmetric_relations_match_either_way_and_count_once():
    both_ways = replace(PREDICTED, relations=[*PREDICTED.relations, Relation(2, 1, "Met")])
    for predicted in (PREDICTED, both_ways):
        scores = score([GOLD], [predicted], symmetric=["Met"])
        assert (scores["relation_f1"], scores["relation_macro_f1"], scores["relation_boundary_f1"]) == (0.5, 0.5, 1)
        assert scores["relation_labels"]["Met"] == {"precision": 1, "recall": 1, "f1": 1, "support": 1}


def test_predictions_without_entity_types():
    scores = score([GOLD], [replace(GOLD, entities=[replace(entity, type=None) for entity in GOLD.entities])])
    assert (scores["entity_f1"], scores["relation_f1"]) == (0, 0)
    assert (scores["entity_boundary_f1"], scores["relation_boundary_f1"]) == (1, 1)


def test_spacing_may_differ():
    gold = Document("Ana-Bo\n\nleft (Oslo)", entities=[Span(0, 6, "PER"), Span(14, 18, "LOC")])
    predicted = Document("Ana - Bo left ( Oslo )", entities=[Span(0, 8, "PER"), Span(14, 20, "LOC")])
    labels = score([gold], [predicted])["entity_labels"]
    assert (labels["PER"]["f1"], labels["LOC"]["f1"]) == (1, 0)


def test_the_task_chooses_the_scores():
    gold = [replace(GOLD, clusters=[[Span(0, 3)]])]
    headlines = {"entity_f1", "relation_f1", "conll_f1"}
    assert headlines <= score(gold, gold).keys()
    assert headlines & score(gold, gold, task="ner").keys() == {"entity_f1"}
    assert headlines & score(gold, gold, task="coref").keys() == {"conll_f1"}


@pytest.mark.parametrize("task", ["ner", "ere", "coref"])
def test_nothing_to_find_scores_zero(task):
    scores = score([Document(TEXT)], [Document(TEXT)], task=task)
    assert all(value == {} or (type(value) is float and value == 0) for value in scores.values())


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([GOLD, GOLD], [GOLD], "gold document 2 has no prediction"),
        ([GOLD], [GOLD, GOLD], "prediction 2 has no gold document"),
        ([GOLD], [Document("Ana met Cy", source="p, line 1")], "p, line 1: .* at character 8 it has 'Cy' instead of"),
        ([GOLD], [Document("Ana")], "at character 3"),
        ([Document(TEXT)], [GOLD], "no entities, relations or clusters"),
        ([], [], "no gold documents"),
    ],
)
def test_documents_that_do_not_belong_together(gold, predicted, message):
    with pytest.raises(DataError, match=message):
        score(gold, predicted)


def test_bootstrap_matches_the_binomial_interval():
    gold = [Document("Ana", entities=[ANA])] * 400
    predicted = gold[:320] + [Document("Ana")] * 80
    margin = 1.96 * (0.8 * 0.2 / 400) ** 0.5
    interval = bootstrap(gold, predicted, "entity_recall")
    assert interval == approx((0.8 - margin, 0.8 + margin), abs=0.006)
    assert (
        interval == bootstrap(gold, predicted, "entity_recall") != bootstrap(gold, predicted, "entity_recall", seed=1)
    )


def test_a_paired_bootstrap_sees_a_small_consistent_gain():
    gold = [Document("Ana", entities=[ANA])] * 400
    better, worse = (gold[:found] + [Document("Ana")] * (400 - found) for found in (210, 200))
    low, high = bootstrap(gold, better, "entity_recall", baseline=worse)
    assert 0 < low < 10 / 400 < high < 0.05
    assert bootstrap(gold, better, "entity_f1", baseline=better) == (0, 0)


@pytest.mark.parametrize("metric", ["entity_macro_f1", "relation_boundary_f1", "conll_f1"])
def test_resampling_one_document_gives_its_score(metric):
    gold = [replace(GOLD, clusters=[[Span(0, 3), Span(8, 10), Span(14, 18)]])]
    predicted = [replace(PREDICTED, clusters=[[Span(0, 3), Span(8, 10)]])]
    expected = score(gold, predicted, symmetric=["Met"])[metric]
    assert bootstrap(gold, predicted, metric, symmetric=["Met"], samples=10) == approx((expected, expected))


@pytest.mark.parametrize("blank", [" ", "\n", "\xa0", "\u200b"])
def test_blank_edges_do_not_count(blank):
    def document(*entities):
        mentions = [replace(entity, type=None) for entity in entities[:2]]
        text = f"Ana{blank}met{blank}Bo{blank}"
        return Document(text, entities=list(entities), relations=[Relation(0, 1, "Met")], clusters=[mentions])

    sloppy, exact = document(Span(0, 4, "PER"), Span(7, 11, "PER"), Span(3, 4, "PER")), document(ANA, BO)
    for gold, predicted in ((sloppy, exact), (exact, sloppy)):
        scores = score([gold], [predicted])
        assert (scores["entity_f1"], scores["relation_f1"], scores["conll_f1"]) == (1, 1, 1)
    assert score([sloppy], [document(ANA, Span(8, 9, "PER"))])["entity_f1"] == 0.5


def test_types_under_another_key_are_scored(tmp_path, capsys):
    for name, key, label in (("gold", "label", "PER"), ("predicted", "entity_group", "LOC")):
        (tmp_path / name).write_text(json.dumps({"text": TEXT, "entities": [{"start": 0, "end": 3, key: label}]}))
    scores = run_score(capsys, tmp_path / "gold", tmp_path / "predicted")
    assert (scores["entity_f1"], scores["entity_boundary_f1"]) == (0, 1)


def test_score_command(tmp_path, capsys):
    write_documents([GOLD], tmp_path / "gold", "spert")
    write_documents([PREDICTED], tmp_path / "predicted")
    scores = run_score(capsys, tmp_path / "gold", tmp_path / "predicted", "--symmetric", "Met", "--interval")
    assert (scores["relation_f1"], scores["relation_f1_interval"]) == (0.5, [0.5, 0.5])


def test_evaluate_module(tmp_path, monkeypatch):
    import evaluate

    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    metric = evaluate.load(EVALUATE_MODULE, "ere", cache_dir=str(tmp_path))
    metric.add(prediction=GOLD, reference=GOLD.to_dict())
    scores = metric.compute(predictions=[PREDICTED.to_dict()], references=[GOLD], symmetric=["Met"])
    assert scores == score([GOLD, GOLD], [GOLD, PREDICTED], symmetric=["Met"])
