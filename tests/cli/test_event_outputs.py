"""Events in tables, on the terminal, in pages and in graphs."""

import csv
import io

import pyarrow.parquet
import pytest
from made_up_events import DEAL, HIRING, script_models, verified_model, with_events
from scripted_graphs import tiny_coref, triples

from asp_hf import build_graph, read_graph, write_graph
from asp_hf.checkpoints import loading
from asp_hf.formats import write_documents
from asp_hf.graph.files import as_json
from asp_hf.render import print_documents, render

FLAG = ("--events", f"deal={DEAL['deal']}")
TRUE = ("=Sum acquired Zed", "=Sum acquired Zed for $5", "Acme acquired Zed", "Acme acquired Zed for $5")


@pytest.fixture
def run(command, monkeypatch):
    script_models(monkeypatch, TRUE)
    monkeypatch.setattr(loading, "load", lambda *_, **__: verified_model())
    return lambda *more: command("predict", "open", "--text", "No.", "--text", "Hi.\n\n=Sum took Zed for $5.", *more)


def test_a_csv_has_a_row_for_each_event_and_a_column_for_each_role(run, tmp_path):
    assert run(*FLAG, "--output", tmp_path / "deals.csv")[0] == 0
    header, row = csv.reader((tmp_path / "deals.csv").open(newline=""))
    assert header == ["document", "event", "buyer", "target", "price", "date", "score", "sentence"]
    assert row[:6] + row[7:] == ["2", "deal", "'=Sum", "Zed", "$5", "", "'=Sum took Zed for $5."]
    assert 0.5 < float(row[6]) < 1


def test_parquet_has_a_column_of_events(run, tmp_path):
    assert run(*FLAG, "--output", tmp_path / "deals.parquet")[0] == 0
    none, (event,) = pyarrow.parquet.read_table(tmp_path / "deals.parquet")["events"].to_pylist()
    assert (none, [each["role"] for each in event["arguments"]]) == ([], ["buyer", "target", "price"])


def test_a_faulty_template_is_refused_before_a_model_loads(command):
    status, _, error = command("predict", "no/such-model", "--text", "A.", "--events", "deal={a} took {b")
    assert status == 1 and "at character 10" in error


def test_a_table_gains_columns_for_triggers_and_late_roles_and_keeps_its_own():
    trial = with_events("Bo got life.", [("Bo", None), ("life", None)], ("Trial", None, ("who", 0), ("sentence", 1)))
    write_documents([HIRING, trial], stream := io.StringIO(), "events-csv")
    hire, anger, last = csv.DictReader(io.StringIO(stream.getvalue()))
    assert (hire["trigger"], hire["Employee"], anger["Cause"]) == ("hired", "Ana; Bo", "hired")
    assert (last["sentence (role)"], last["sentence"]) == ("life", "Bo got life.")


def test_the_terminal_and_the_page_list_events():
    print_documents(HIRING, stream := io.StringIO())
    assert "  Hire  hired, Employer: Acme, Employee: Ana, Employee: Bo\n" in stream.getvalue()
    page = render(with_events("Bo ran.", [("Bo", "P")], ("<i>run", None, ("<i>who", 0)))).html
    assert "&lt;i&gt;run" in page and "&lt;i&gt;who" in page and "<i>" not in page
    missed = render(HIRING.keep_entities(lambda span: span.type != "ORG"), HIRING).html
    assert "Employer \N{MIDDLE DOT} missed" in missed


def test_in_a_graph_an_event_is_a_node_and_its_pronouns_are_resolved(monkeypatch, tmp_path):
    script_models(monkeypatch, (*TRUE, "Acme acquired Zed for £5"), chains=[["Acme", "It"]])
    texts = ["Acme grew. It took Zed for $5.", "Acme took Zed for $5. It grew.", "Acme took Zed for £5. It grew."]
    options = {"model": verified_model()[0], "coref": tiny_coref()}
    graph = build_graph(texts, ["company"], ["sued"], events=DEAL, **options)
    roles = [("buyer", "Acme"), ("target", "Zed")]
    assert triples(graph) == sorted((f"deal: Acme, Zed, {p}", *r) for p in ("$5", "£5") for r in (*roles, ("price", p)))
    edge = graph.edges["deal: Acme, Zed, $5", "Acme", "buyer"]
    assert sorted(quote["text"] for quote in edge["evidence"]) == ["Acme took Zed for $5.", "It took Zed for $5."]
    assert [texts[m["document"]][m["start"] : m["end"]] for m in graph.nodes["$5"]["mentions"]] == ["$5", "$5"]
    for name in ("first.graphml", "first.csv", "first.html", "first.json"):
        write_graph(build_graph(texts[:1], ["company"], ["sued"], events=DEAL, **options), tmp_path / name)
    assert as_json(build_graph(texts, into=read_graph(tmp_path / "first.json"), **options)) == as_json(graph)
