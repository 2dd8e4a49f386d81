"""From texts to a graph. Most tests script what the models find, so that they test the joining alone."""

import csv
import json

import networkx
import pandas
import pytest
from scripted_graphs import read_graphml, tiny_coref, tiny_named, triples
from tiny import TEXTS, random_model

from asp_hf import build_graph, write_graph


def test_a_pronoun_that_cannot_be_its_clusters_name_is_left_out(graph_of):
    chains = [["Tom Reed", "She"], ["IBM", "He"]]
    assert triples(graph_of("Tom Reed left IBM. She founded Halden. He sued Halden.", chains)) == []


def test_a_pronoun_far_from_a_bystanders_name_is_left_out(graph_of):
    text = "Marta and Marta met Tom. It rained. It snowed. It thawed. He sued IBM. She founded Halden."
    assert triples(graph_of(text, [["Tom", "He"], ["Marta", "She"]])) == [("Marta", "founded", "Halden")]


def test_a_name_inside_a_description_does_not_own_its_pronouns(graph_of):
    chains = [["Tom Reed's son", "He"], ["a friend of Marta", "She"]]
    assert triples(graph_of("Tom Reed's son met a friend of Marta. He sued IBM. She sued IBM.", chains)) == []


def test_a_description_stands_for_the_name_that_coreference_links_it_to(graph_of):
    graph = graph_of("Tom left IBM. The company sued Halden.", [["IBM", "The company"]])
    assert triples(graph) == [("IBM", "sued", "Halden")]


def test_a_symmetric_fact_is_one_edge_and_a_mutual_one_is_two(graph_of):
    said = [f"{a} {verb} {b}." for verb in ("married", "sued") for a, b in (("Marta", "Tom"), ("Tom", "Marta"))]
    graph = graph_of(" ".join([*said, "Tom knows Marta."]))
    edges = sorted((e["type"], e["symmetric"], e["weight"]) for *_, e in graph.edges(data=True))
    assert edges == [("knows", True, 1), ("married", True, 2), ("sued", False, 1), ("sued", False, 1)]


def test_no_node_has_an_edge_to_itself(graph_of):
    assert triples(graph_of("Marta Olsen left. She sued Olsen. She married Marta.", [["Marta Olsen", "She"]])) == []


def test_nodes_merge_across_documents_on_their_type_and_names(graph_of):
    texts = [
        "Olsen sued IBM. Tom visited Paris.",
        {"id": "b", "text": "Marta Olsen founded International Business Machines Corp. in Paris, Texas. IBM grew."},
        "Jordan spoke. Tom Reed visited Jordan.",
    ]
    graph = graph_of(texts)
    assert sorted(graph) == [
        *("International Business Machines Corp.", "Jordan", "Jordan (place)", "Marta Olsen"),
        *("Paris", "Paris, Texas", "Tom", "Tom Reed"),
    ]
    assert [mention["document"] for mention in graph.nodes["Marta Olsen"]["mentions"]] == [0, "b"]
    assert "Olsen" in graph_of([*texts, "Peter Olsen left."])


def test_without_relations_an_edge_counts_shared_sentences(graph_of):
    text = "Mr. Bennet teased Mrs. Bennet. Lizzy laughed at Mr. Bennet and Mrs. Bennet. Elizabeth Bennet left."
    graph = graph_of(text, [["Lizzy", "Elizabeth Bennet"]], relations=None)
    weights = {frozenset((head, tail)): edge["weight"] for head, tail, edge in graph.edges(data=True)}
    assert weights == {
        frozenset(("Mr. Bennet", "Mrs. Bennet")): 2,
        frozenset(("Elizabeth Bennet", "Mr. Bennet")): 1,
        frozenset(("Elizabeth Bennet", "Mrs. Bennet")): 1,
    }


def test_aliases_and_the_types_of_ends_count(graph_of):
    text = "Then the Boss founded Halden. Tom founded Paris."
    graph = graph_of(text, relations={"founded": ("person", "company")}, aliases={"Marta Olsen": ["The Boss"]})
    assert triples(graph) == [("Marta Olsen", "founded", "Halden")]


def test_a_folder_a_table_and_a_frame_keep_their_ids(graph_of, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("Tom sued IBM.")
    frame = pandas.DataFrame({"id": ["a", "b"], "story": ["Tom sued IBM.", None], "note": ["x y z", "z"]})
    frame.to_csv(tmp_path / "texts.csv", index=False)
    column = {"text_column": "story"}
    for texts, options in ((str(tmp_path / "texts"), {}), (tmp_path / "texts.csv", column), (frame, column)):
        assert graph_of(texts, **options).edges["Tom", "IBM", "sued"]["evidence"][0]["document"] == "a"
    with pytest.raises(ValueError, match="no such file"):
        graph_of("no-such-folder/")
    assert len(graph_of([])) == len(graph_of("")) == 0


def test_every_format_reads_back_and_holds_no_formula(graph_of, tmp_path):
    graph = graph_of("Tom married Marta\x0c.\nMarta founded =SUM(A1) today. Tom sued <q>&x today.")
    paths = [
        path for suffix in ("graphml", "json", "csv", "html") for path in write_graph(graph, tmp_path / f"g.{suffix}")
    ]
    assert [path.name for path in paths] == ["g.graphml", "g.json", "g.nodes.csv", "g.edges.csv", "g.html"]
    assert networkx.utils.graphs_equal(networkx.node_link_graph(json.loads(paths[1].read_text())), graph)
    stored = read_graphml(paths[0])
    assert triples(stored) == triples(graph)
    assert json.loads(stored.nodes["Tom"]["mentions"]) == graph.nodes["Tom"]["mentions"]
    nodes, edges = (list(csv.DictReader(path.read_text().splitlines())) for path in paths[2:4])
    name = {node["Id"]: node["Label"] for node in nodes}
    assert sorted((name[e["Source"]], e["Label"], name[e["Target"]], e["Type"]) for e in edges) == [
        ("Marta", "founded", "'=SUM(A1)", "Directed"),
        ("Tom", "married", "Marta", "Undirected"),
        ("Tom", "sued", "<q>&x", "Directed"),
    ]
    assert "<q>&x" not in paths[4].read_text()
    with pytest.raises(ValueError, match=r"must end with one of \.graphml"):
        write_graph(graph, tmp_path / "g.gexf")


@pytest.mark.parametrize("kind", ["named", "ner", "ere"])
def test_any_model_gives_a_sound_graph(kind):
    model = tiny_named() if kind == "named" else random_model(kind)[0]
    graph = build_graph(TEXTS, threshold=1e-6, model=model, coref=tiny_coref())
    quotes = [quote for *_, edge in graph.edges(data=True) for quote in edge["evidence"]]
    assert quotes
    assert all(TEXTS[quote["document"]][quote["start"] : quote["end"]] == quote["text"] for quote in quotes)
    assert networkx.number_of_selfloops(graph) == 0


@pytest.mark.parametrize(("score", "threshold", "edges"), [(0.75, None, 1), (0.65, None, 0), (0.65, 0.5, 1)])
def test_an_edge_by_name_must_be_surer_unless_a_threshold_is_given(graph_of, score, threshold, edges):
    assert graph_of("Tom sued IBM.", score=score, threshold=threshold).number_of_edges() == edges


def test_the_wrong_kind_of_model_or_label_is_explained():
    with pytest.raises(ValueError, match="finds entities"):
        build_graph("Go.", model=tiny_coref(), coref=None)
    with pytest.raises(ValueError, match="no label 'person'"):
        build_graph("Go.", ["person"], model=random_model("ner")[0], coref=None)


def test_the_command_writes_a_graph_and_a_page(command, tmp_path):
    (tmp_path / "a.txt").write_text("Marta Olsen lives in Oslo. She works for Siemens.")
    outputs = ["--output", tmp_path / "g.graphml", "--html", tmp_path / "g.html"]
    status, _, error = command("graph", tmp_path / "a.txt", "--model", "ere", *outputs)
    assert status == 0, error
    assert triples(read_graphml(tmp_path / "g.graphml")) == [
        ("Marta Olsen", "Live_In", "Oslo"),
        ("Marta Olsen", "Work_For", "Siemens"),
    ]
    assert "She works for Siemens." in (tmp_path / "g.html").read_text()
    assert "must end with" in command("graph", tmp_path / "a.txt", "--output", tmp_path / "g.txt")[2]


def test_the_examples(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Bill Gates -founded-> Microsoft: He founded" in script("examples/knowledge_graph.py")
    (tmp_path / "novel.txt").write_text("Mr. Bennet teased Mrs. Bennet all day. Mrs. Bennet scolded Mr. Bennet.")
    assert "Bennet share 2 sentences" in script("examples/character_network.py", tmp_path / "novel.txt")
    assert "Mrs. Bennet" in (tmp_path / "characters.html").read_text()
