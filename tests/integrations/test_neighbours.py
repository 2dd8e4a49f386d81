"""These run on the neighbours' own classes. They are too heavy for `dev`, so each test needs its extra."""

import asyncio
from types import SimpleNamespace

import pytest
from office_files import mail
from scripted_graphs import RELATIONS, TYPES, tiny_coref, tiny_named
from tiny import TEXTS, random_model

from asp_hf.integrations.passage_graphs import PassageGraphs

PASSAGES = ["Marta Olsen founded Halden Robotics.", "It rained.", "Marta Olsen sued IBM. Marta Olsen visited Paris."]
FACTS = [
    [("Marta Olsen", "founded", "Halden Robotics")],
    [],
    [("Marta Olsen", "sued", "IBM"), ("Marta Olsen", "visited", "Paris")],
]


@pytest.fixture
def scripted(graph_of):
    graph_of("")  # From here on the models' findings are scripted.
    return {"labels": list(TYPES), "relations": RELATIONS, "model": tiny_named(), "coref": tiny_coref()}


def test_each_passage_gets_its_part_of_one_graph(scripted):
    parts = PassageGraphs(**scripted)(PASSAGES)
    assert [sorted(fact[:3] for fact in facts) for _, facts in parts] == FACTS
    assert [{thing.key for thing in things} for things, _ in parts] == [
        {"Marta Olsen", "Halden Robotics"},
        set(),
        {"Marta Olsen", "IBM", "Paris"},
    ]


@pytest.mark.slow
def test_langchain_gets_a_graph_document_for_each_document(scripted):
    pytest.importorskip("langchain_neo4j")
    from langchain_core.documents import Document

    from asp_hf.integrations.langchain import ASPGraphTransformer

    documents, transformer = [Document(text, metadata={"id": 1}) for text in PASSAGES], ASPGraphTransformer(**scripted)
    graphs = transformer.convert_to_graph_documents(documents)
    assert [sorted((r.source.id, r.type, r.target.id) for r in graph.relationships) for graph in graphs] == FACTS
    assert [graph.source for graph in graphs] == documents
    assert {(node.id, node.type) for node in graphs[0].nodes} == {
        ("Marta Olsen", "person"),
        ("Halden Robotics", "company"),
    }
    assert graphs[0].relationships[0].properties["evidence"] == PASSAGES[:1]
    assert asyncio.run(transformer.aconvert_to_graph_documents(documents)) == graphs
    assert transformer.convert_to_graph_documents([]) == []


@pytest.mark.slow
def test_llama_index_builds_its_property_graph(scripted):
    pytest.importorskip("llama_index.core")
    from llama_index.core import PropertyGraphIndex
    from llama_index.core.llms import MockLLM
    from llama_index.core.schema import TextNode

    from asp_hf.integrations.llama_index import ASPGraphExtractor

    nodes = [TextNode(text=text, metadata={"file": "Tom Reed.txt"}) for text in PASSAGES]
    index = PropertyGraphIndex(nodes, MockLLM(), [ASPGraphExtractor(**scripted)], embed_kg_nodes=False)
    triples = index.property_graph_store.get_triplets(entity_names=["Marta Olsen"])
    assert sorted((head.name, link.label, tail.name) for head, link, tail in triples) == FACTS[0] + FACTS[2]
    (founded,) = (link for _, link, _ in triples if link.label == "founded")
    assert (founded.properties["file"], founded.properties["triplet_source_id"]) == ("Tom Reed.txt", nodes[0].id_)
    assert not index.property_graph_store.get(ids=["Tom Reed"])


@pytest.mark.slow
def test_presidio_gets_the_models_entities_under_its_own_names(tmp_path):
    pytest.importorskip("presidio_analyzer")
    from presidio_analyzer import AnalyzerEngine, RecognizerRegistry
    from presidio_analyzer.nlp_engine import NoOpNlpEngine

    from asp_hf.integrations.presidio import ASPRecognizer

    tiny_named().save_pretrained(tmp_path / "named")
    recogniser = ASPRecognizer(tmp_path / "named", {"person": "PERSON", "city": "LOCATION"})
    nothing = NoOpNlpEngine([{"lang_code": "en", "model_name": "none"}])
    engine = AnalyzerEngine(RecognizerRegistry([recogniser]), nlp_engine=nothing)
    spans = recogniser.pipeline(TEXTS[3], labels=["person", "city"])["entities"]
    expected = [(span["start"], span["end"], recogniser.entity_mapping[span["entity_group"]]) for span in spans]
    assert [(r.start, r.end, r.entity_type) for r in recogniser.analyze(TEXTS[3])] == expected
    wanted = expected[0][2]
    found = {(r.start, r.end, r.entity_type) for r in engine.analyze(TEXTS[3], "en", entities=[wanted])}
    assert set() < found <= {span for span in expected if span[2] == wanted}

    random_model("ner", entity_labels=["PER", "MISC"])[0].save_pretrained(tmp_path / "fixed")
    assert ASPRecognizer(tmp_path / "fixed").supported_entities == ["MISC", "PERSON"]
    with pytest.raises(ValueError, match="does not look for 'person'"):
        ASPRecognizer(tmp_path / "fixed", {"person": "PERSON"})


@pytest.mark.slow
def test_the_example_gives_a_person_one_pseudonym_in_all_mail(script, tmp_path, monkeypatch):
    pytest.importorskip("presidio_analyzer")

    def find(text):
        """It knows one name, and misses all others."""
        start = text.find("Ana Lima")
        return [{"entity_group": "PER", "start": start, "end": start + 8, "score": 0.9}] * (start >= 0)

    find.model = SimpleNamespace(config=SimpleNamespace(task="ner", named_labels=False, entity_labels=["PER"]))
    monkeypatch.setattr("asp_hf.integrations.presidio.pipeline", lambda _: find)
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "Ana.eml").write_bytes(bytes(mail("Call Ana Lima on +47 912 34 567. Søren", cte="base64")))
    sender = 'desk@example.org, "Berg, Søren" <sb@example.org>, bo@example.org, Cy Moe <cy@example.org>'
    (inbox / "Berg.eml").write_bytes(bytes(mail("Dr. Lima (+47 91234567) has POL-2291-7743.", "Ana", sender)))
    script("examples/deidentify_mail.py", inbox, tmp_path / "clean")
    assert [path.read_text(encoding="utf-8").split("\n\n") for path in sorted((tmp_path / "clean").iterdir())] == [
        ["From: <PERSON_1> <<EMAIL_ADDRESS_1>>", "Subject: News", "Call <PERSON_2> on <NUMBER_1>. <PERSON_1>\n"],
        [
            'From: <EMAIL_ADDRESS_2>, "<PERSON_1>" <<EMAIL_ADDRESS_1>>, '
            "<EMAIL_ADDRESS_3>, <PERSON_3> <<EMAIL_ADDRESS_4>>",
            "Subject: <PERSON_2>",
            "Dr. <PERSON_2> (<NUMBER_1>) has <NUMBER_2>.\n",
        ],
    ]
