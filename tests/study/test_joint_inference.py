"""The paper's linear learner, and its experiment on a toy corpus."""

import itertools
import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from corpora import ROOT

from asp_hf.processing.document import Document, Span
from asp_hf.study import Job, Layer, Setup
from asp_hf.study.results import Difference

# Compiling takes longer than all these tests do in plain Python. The slow test at the end runs the compiled code.
os.environ["NUMBA_DISABLE_JIT"] = "1"
pytest.importorskip("numba", reason="needs the examples extra")

from examples.joint_inference.__main__ import main
from examples.joint_inference.claims import CLAIMS, Claim
from examples.joint_inference.learner import LinearLearner, label_losses
from examples.joint_inference.model import Structure, Weights, score_words
from examples.joint_inference.search import Markov, decode, search_until_error
from examples.joint_inference.tables import METRICS, Table
from examples.joint_inference.tags import to_spans, to_tags

LABELS = [("DT", "B"), ("NN", "B"), ("NN", "I")]
STRUCTURE = Structure.of(LABELS, window=None, beam=100)
OUTSIDE = len(LABELS)
PERFECT_ROW = "| Chunk w/ Noisy POS | 100.0 | 100.0 | 100.0 | 100.0 | 100.0 |"


def random_problem(seed, words=5):
    generator = np.random.default_rng(seed)
    _, first_order, second_order = (
        generator.normal(size=weights.shape).astype(np.float32) for weights in Weights.zeros(STRUCTURE, 1)
    )
    first_order[OUTSIDE, 0] = -50  # With so wide a range of weights, no hypothesis is dropped for lagging.
    emissions = generator.normal(size=(words, len(LABELS))).astype(np.float32)
    return emissions, Markov(first_order, second_order, STRUCTURE.histories)


def path_score(labels, emissions, markov):
    path = [OUTSIDE, OUTSIDE, *labels]
    return sum(
        emission[label]
        + markov.first_order[last, label]
        + markov.second_order[markov.histories[before, last], label].sum()
        for emission, before, last, label in zip(emissions, path, path[1:], path[2:], strict=False)
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_finds_the_best_labels(seed):
    emissions, markov = random_problem(seed)
    paths = itertools.product(range(len(LABELS)), repeat=len(emissions))
    assert tuple(decode(emissions, markov, 100)) == max(paths, key=lambda path: path_score(path, emissions, markov))


@pytest.mark.parametrize("width", [1, 3, 100])
def test_search_stops_only_at_a_rival_that_outscores_the_gold_labels(width):
    emissions, markov = random_problem(seed=width, words=4)
    best = tuple(decode(emissions, markov, width))
    for labels in itertools.product(range(len(LABELS)), repeat=len(emissions)):
        gold = np.array([OUTSIDE, OUTSIDE, *labels], np.int32)
        rival = tuple(search_until_error(emissions, markov, width, gold)[2:])
        if labels == best:
            assert rival == best
        else:
            assert path_score(rival, emissions, markov) > path_score(labels[: len(rival)], emissions, markov)


@pytest.mark.parametrize(("window", "reached"), [(2, 3), (None, 9)])
def test_the_window_bounds_what_a_word_influences(window, reached):
    structure = Structure.of(LABELS, window, beam=100)
    weights = Weights.zeros(structure, 2).words
    weights[1] = 1
    first_word_only = np.eye(9, 1, dtype=np.int32)
    assert np.count_nonzero(score_words(first_word_only, weights, structure)[:, 0]) == reached


def test_the_joint_loss_counts_words_and_the_interpolated_loss_counts_tags():
    assert label_losses(STRUCTURE, [1, 1], joint=True)[0].tolist() == [0, 1, 1]
    assert label_losses(STRUCTURE, [0.5, 0.5], joint=False)[0].tolist() == [0, 1, 2]
    assert label_losses(STRUCTURE, [0.2, 0.8], joint=False)[0].tolist() == [0, 0.25, 1.25]


def tagged(words, **layers):
    document = Document.from_words([words.split()])
    for layer, tags in layers.items():
        document.entities += to_spans(document, [tag.replace("-", f"-{layer}:") for tag in tags.split()])
    return document


def test_spans_round_trip_through_tags():
    document = Document.from_words([["a", "b", "c", "d", "e"]])
    spans = [Span(0, 5, "NP"), Span(6, 7, "NP")]
    assert to_tags(document, spans) == ["B-NP", "I-NP", "E-NP", "S-NP", "O"]
    assert to_spans(document, to_tags(document, spans)) == spans


@pytest.mark.parametrize(("layers", "listed"), [(["pos"], False), (["chunk"], True), (["pos", "chunk"], True)])
def test_only_the_lone_tagger_is_denied_gazetteers(tmp_path, layers, listed):
    documents = [tagged("Oslo", pos="B-NNP", chunk="B-NP")]
    job = Job(documents, documents, dict.fromkeys(layers, 1.0), Layer(layers[0]), tmp_path)
    model = LinearLearner({"LOC": {"Oslo"}}, no_gazetteers_for="pos", epochs=1).fit(job)
    assert ("gazetteers LOC" in model.features.numbers) == listed


def test_a_pipeline_reads_the_upstream_labels(tmp_path):
    documents = [tagged("run", chunk="B-NP"), tagged("run", chunk="B-VP")]
    documents[0].annotations, documents[1].annotations = [Span(0, 3, "pos:NN")], [Span(0, 3, "pos:VB")]
    model = LinearLearner().fit(Job(documents, documents, {"chunk": 1.0}, Layer("chunk"), tmp_path))
    assert model.predict([document.unlabelled() for document in documents]) == documents


def test_the_five_metrics():
    gold = tagged("the dog barks .", pos="B-DT B-NN B-VBZ B-.", chunk="B-NP I-NP B-VP O")
    guess = tagged("the dog barks .", pos="B-NN B-NN B-VBZ B-.", chunk="B-NP B-NP B-VP O")
    table = Table([gold], [Setup("joint", "Joint", {"pos": {"test": [guess]}, "chunk": {"test": [guess]}})])
    scores = [table.score(table.rows["joint"], metric) for metric in METRICS]
    assert scores == pytest.approx([2 / 4, 3 / 4, 3 / 4, 2 / 5, (3 / 4 + 2 / 5) / 2])


@pytest.mark.parametrize(
    ("gain", "low", "high", "verdict"),
    [
        (0.8, 0.001, 0.003, "reproduced"),
        (0.8, -0.001, 0.003, "within noise"),
        (0.8, -0.003, -0.001, "not reproduced"),
        (0.0, -0.001, 0.003, "reproduced"),
        (0.0, 0.001, 0.003, "not reproduced"),
    ],
)
def test_verdicts(gain, low, high, verdict):
    assert Claim(1, "Chn F", "joint", "target_only", gain).verdict(Difference((low + high) / 2, low, high)) == verdict


def toy_corpus(sentences, seed):
    choose = random.Random(seed).choice
    subjects = ["the DT B-NP\ndog NN I-NP", "a DT B-NP\nmill NN I-NP", "Ana NNP B-NP"]
    verbs = ["left VBD B-VP", "has VBZ B-VP\ngone VBN I-VP"]
    return "".join(f"{choose(subjects)}\n{choose(verbs)}\n\n" for _ in range(sentences))


@pytest.fixture
def arguments(tmp_path):
    (tmp_path / "train.txt").write_text(toy_corpus(12, seed=0))
    (tmp_path / "test.txt").write_text(toy_corpus(5, seed=1))
    (tmp_path / "names.txt").write_text("Ana I-PER\nleft O\n")
    return [str(tmp_path), str(tmp_path / "names.txt"), "--output", str(tmp_path / "runs"), "--full", "--folds=2"]


def test_the_experiment_from_end_to_end(arguments, tmp_path, capsys):
    main([*arguments, "--tables=2"])
    printed = capsys.readouterr().out
    assert PERFECT_ROW in printed
    assert "| POS Only |  | 100.0 |  |  |  |" in printed
    assert printed.count("within noise") == sum(claim.table == 2 for claim in CLAIMS)
    report = json.loads((tmp_path / "runs" / "table-2" / "chunk.json").read_text(encoding="utf-8"))
    assert "no detectable difference" in report["recommendation"]


@pytest.mark.slow
def test_the_compiled_experiment(arguments, monkeypatch):
    monkeypatch.delenv("NUMBA_DISABLE_JIT")
    command = [sys.executable, "-m", "examples.joint_inference", *arguments]
    printed = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert printed.count(PERFECT_ROW) == 3
    assert all(str(claim) in printed for claim in CLAIMS)
