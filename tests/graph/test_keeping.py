"""A graph is a function of its documents, however it grew, and a kept one costs only what is new."""

import json
import shutil
import sys
from pathlib import Path
from random import Random

import pytest
from corpora import ROOT
from office_files import five_kinds
from scripted_graphs import RELATIONS, TYPES, tiny_coref, tiny_named, triples

from asp_hf import DataError, build_graph, find_nodes, read_graph, remove_documents, write_graph
from asp_hf.graph import building, findings
from asp_hf.graph.files import as_json

NAMES = [
    *("Marta Olsen", "Marta", "Olsen", "Mrs. Olsen", "Peter Olsen", "Tom Reed", "Tom", "Halden", "Halden Robotics"),
    *("IBM", "International Business Machines Corp.", "Paris", "Paris, Texas", "Jordan", "Jordan spoke and"),
]


def made_up(random):
    return " ".join(
        f"{random.choice(NAMES)} {random.choice(RELATIONS)} {random.choice(NAMES)} today." for _ in range(3)
    )


@pytest.fixture
def read_texts(monkeypatch):
    """The texts that the models were given."""
    texts, extract = [], findings.Reader._extract
    monkeypatch.setattr(
        findings.Reader, "_extract", lambda self, d: texts.extend(x.text for x in d) or extract(self, d)
    )
    return texts


@pytest.fixture
def run(command, graph_of, monkeypatch, tmp_path):
    """`asp-hf graph` with scripted models, in an empty folder."""
    graph_of([])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        building, "load", lambda name, **_: ((m := tiny_coref() if name == "coref" else tiny_named()), m.processor)
    )

    def run(*arguments, labels=("--labels", *TYPES, "--relations", *RELATIONS)):
        status, _, error = command("graph", *arguments, *labels)
        assert status == 0, error

    return run


def folder_of(**texts):
    Path("texts").mkdir(exist_ok=True)
    for name, text in texts.items():
        Path("texts", f"{name}.txt").write_text(text)


@pytest.mark.parametrize("seed", range(25))
def test_any_order_of_additions_and_removals_gives_the_graph_of_one_call(graph_of, tmp_path, seed):
    random, held, graph = Random(seed), {}, graph_of([])
    for _ in range(6):
        if held and random.random() < 0.3:
            gone = random.sample(sorted(held), random.randint(1, min(2, len(held))))
            graph, held = remove_documents(graph, gone), {id: text for id, text in held.items() if id not in gone}
        else:
            added = {f"d{random.randrange(10)}": made_up(random) for _ in range(3)}  # Some replace an earlier text.
            graph, held = graph_of([{"id": id, "text": text} for id, text in added.items()], into=graph), held | added
        if random.random() < 0.3:
            graph = read_graph(*write_graph(graph, tmp_path / "graph.json"))
    shuffled = [{"id": id, "text": held[id]} for id in random.sample(sorted(held), len(held))]
    assert as_json(graph) == as_json(graph_of(shuffled))


@pytest.mark.parametrize("seed", range(25))
def test_the_order_of_texts_without_ids_changes_only_their_numbers(graph_of, seed):
    random = Random(seed)
    texts = [made_up(random) for _ in range(5)]
    one, other = graph_of(texts), graph_of(random.sample(texts, len(texts)))
    assert triples(one) == triples(other)
    assert dict(one.nodes(data="aliases")) == dict(other.nodes(data="aliases"))


def test_adding_reads_only_what_is_new_and_leaves_the_old_graph_alone(graph_of, read_texts):
    old = graph_of(["Tom sued IBM.", "Marta visited Paris."])
    old.nodes["Tom"]["note"], before = "mine", as_json(old)
    read_texts.clear()
    new = build_graph(["Marta visited Paris.", "Tom founded Halden."], into=old, model=tiny_named(), coref=tiny_coref())
    assert read_texts == ["Tom founded Halden."]
    assert triples(new) == [("Marta", "visited", "Paris"), ("Tom", "founded", "Halden"), ("Tom", "sued", "IBM")]
    assert [mention["document"] for mention in new.nodes["Tom"]["mentions"]] == [0, 2]
    assert new.nodes["Tom"]["note"] == "mine"
    assert json.loads(as_json(old))["edges"] == json.loads(before)["edges"]


def test_the_command_updates_a_file_with_the_labels_that_it_has(run, read_texts):
    folder_of(a="Tom sued IBM.", b="Marta visited Paris.")
    run("texts", "--update", "graph.json")
    folder_of(b="Marta sued IBM.", c="Tom founded Halden.")
    read_texts.clear()
    run("texts", "--update", "graph.json", labels=())
    assert read_texts == ["Marta sued IBM.", "Tom founded Halden."]
    run("texts", "--output", "whole.json")
    assert Path("graph.json").read_text() == Path("whole.json").read_text()
    run("--update", "graph.json", "--remove", "a.txt", "c", labels=())
    assert triples(read_graph("graph.json")) == [("Marta", "sued", "IBM")]
    with pytest.raises(DataError, match="no document or file 'a'"):
        remove_documents(read_graph("graph.json"), ["a"])


def test_a_run_that_was_killed_goes_on_where_it_stopped(run, read_texts, monkeypatch):
    folder_of(a="Tom sued IBM.", b="Marta visited Paris.", c="Tom founded Halden.")
    run("texts", "--output", "whole.json")
    contents_of = building.contents_of
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(
            building, "contents_of", lambda f, *rest: sys.exit() if f.document.id == "c" else contents_of(f, *rest)
        )
        run("texts", "--output", "graph.json")
    (journal,) = Path().glob(".*")
    journal.write_text(journal.read_text() + '\n{"id": "c", "fi')
    read_texts.clear()
    run("texts", "--output", "graph.json")
    assert read_texts == ["Tom founded Halden."]
    assert Path("graph.json").read_text() == Path("whole.json").read_text()
    assert not journal.exists()


def test_the_evidence_from_five_kinds_of_file_names_file_and_page(run):
    run(five_kinds(Path("mixed")), "--output", "graph.json", "--no-verify")
    graph = read_graph("graph.json")
    assert {(h, t): [(q["file"], q.get("page")) for q in quotes] for h, t, quotes in graph.edges(data="evidence")} == {
        ("Marta Olsen", "Halden Robotics"): [("mixed/report.pdf", 3)],
        ("Tom Reed", "IBM"): [("mixed/report.docx", None)],
        ("Tom Reed", "Paris"): [("mixed/page.html", None)],
        ("Marta Olsen", "IBM"): [("mixed/note.eml", None)],
        ("Marta Olsen", "Paris"): [("mixed/plain.txt", None)],
    }
    assert graph.graph["settings"]["verify"] is False


def test_strings_that_are_paths_are_read_or_refused(graph_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder_of(a="Tom sued IBM.", b="Marta visited Paris.")
    assert graph_of(["texts/a.txt", "texts/b.txt"]).number_of_edges() == 2
    for missing in ("data/artcles", "corpus.jsonl.gz", "My Files/a.csv", ["texts/a.txt", "texts/x.txt"]):
        with pytest.raises(DataError, match="no such file"):
            graph_of(missing)


def test_a_graph_of_format_1_opens_whole_and_can_be_added_to(tmp_path, graph_of):
    path = shutil.copy(ROOT / "tests" / "released" / "graph-1" / "graph.json", tmp_path)
    old = read_graph(path)
    assert json.loads(as_json(old)) == json.loads(Path(path).read_text())
    types = {"person": "Tom Reed", "organization": "IBM"}
    new = graph_of([{"id": "c", "text": "Tom Reed sued IBM."}], types=types, into=old)
    assert triples(new) == sorted([*triples(old), ("Tom Reed", "sued", "IBM")])
    assert find_nodes(new, "reed") == ["Tom Reed"]
    back = remove_documents(new, ["c"])
    assert (dict(back.nodes), dict(back.edges)) == (dict(old.nodes), dict(old.edges))
    assert "Bergen" not in remove_documents(old, ["a.txt"])


def test_a_graph_of_format_2_opens_whole_and_can_be_added_to(graph_of):
    path = ROOT / "tests" / "released" / "graph-2" / "graph.json"
    old = read_graph(path)
    assert json.loads(as_json(old)) == json.loads(path.read_text(encoding="utf-8"))
    types = {"person": "Tom Reed", "organization": "IBM"}
    new = graph_of([{"id": "c", "text": "Tom Reed sued IBM."}], types=types, into=old)
    assert triples(new) == sorted([*triples(old), ("Tom Reed", "sued", "IBM")])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"graph": {', "line 1: this is not JSON"),
        ("[]", "not a graph"),
        ('{"graph": {"format_version": 99}}', "upgrade asp-hf"),
        ('{"graph": {}, "nodes": [{"id": "a"}], "edges": []}', "it lacks 'aliases'"),
    ],
)
def test_a_file_that_is_no_graph_is_refused_and_kept(command, tmp_path, content, cause):
    (path := tmp_path / "graph.json").write_text(content)
    status, _, error = command("graph", "--text", "Go.", "--update", path)
    assert status != 0
    assert cause in error
    assert path.read_text() == content
