"""The scripts that make training data for our models must keep its labels true."""

import re
import subprocess
from dataclasses import replace
from random import Random
from runpy import run_path

import pytest
from corpora import ROOT
from tiny import labelled, tiny_processor

from asp_hf import DataError, Document, Relation, Span
from asp_hf.formats import read_documents, write_documents
from hub_cards.sources import entity_corpora, few_nerd, plain_text, relation_corpora, repositories, stated, teacher_text
from hub_cards.sources.asking import RECENT_CANDIDATES, Asker, Corpus
from hub_cards.sources.contrasts import contrasts
from hub_cards.sources.editing import excerpt, from_words, join, recase, relabel
from hub_cards.sources.forms import forms
from hub_cards.sources.label_names import ENTITY_WORDINGS, lineage
from hub_cards.sources.semcor import SemCor
from hub_cards.sources.wordnet import WordNet


def prepare(card):
    return run_path(str(ROOT / "hub_cards" / card / "prepare.py"))


def sentence(text, *labels):
    known = labelled(text, *labels)
    return Document.from_words([text.split()], entities=known.entities, relations=known.relations)


def names(*documents):
    return [(document.text_of(span), span.type) for document in documents for span in document.entities]


def facts(*documents):
    return [
        (document.text_of(document.entities[link.head]), link.type, document.text_of(document.entities[link.tail]))
        for document in documents
        for link in document.relations
    ]


def chains(document):
    return [list(map(document.text_of, cluster)) for cluster in document.clusters]


PLACES = [
    sentence("Leeds , West Yorkshire is wet .", [("Leeds", "Loc"), ("West Yorkshire", "Loc")], [(0, 1, "In")]),
    sentence("Norway holds Mo i Rana .", [("Mo i Rana", "Loc"), ("Norway", "Loc")], [(0, 1, "In")]),
]


def test_a_swapped_entity_keeps_its_role():
    swapped = list(prepare("asp-t5-base-conll04")["swap"](PLACES * 20, Random(0)))
    towns, regions = ("Leeds", "Mo i Rana"), ("West Yorkshire", "Norway")
    found = {(copy.text, *(name for name, _ in names(copy))) for copy in swapped}
    assert found == {
        (frame.format(town, region), town, region)
        for frame in ("{0} , {1} is wet .", "{1} holds {0} .")
        for town in towns
        for region in regions
    }
    assert all(copy.relations == PLACES[0].relations for copy in swapped)


def test_joined_sentences_keep_their_entities():
    passages = list(prepare("asp-flan-t5-large-ner")["passages"](PLACES * 4))
    assert [len(passage.sentences) for passage in passages] == [1, 4, 3]
    assert names(*passages) == names(*PLACES * 4)


def test_a_disguised_name_is_the_same_throughout_its_document():
    story = sentence("BERGEN ( Water ) Bergen has water .", [("BERGEN", "LOC"), ("Water", "ORG"), ("Bergen", "LOC")])
    other = sentence("Malmo won .", [("Malmo", "ORG")])
    disguised = list(prepare("asp-flan-t5-large-ner")["disguise"]([story, other] * 20, Random(0)))
    assert {copy.text for copy in disguised[::2]} == {story.text, "MALGEN ( Water ) Malgen has water ."}


def test_joined_sentences_keep_their_relations():
    assert facts(join(PLACES)) == [("Leeds", "In", "West Yorkshire"), ("Mo i Rana", "In", "Norway")]


def test_a_relation_goes_with_an_entity_that_has_no_new_label():
    job = labelled("On Monday Ana joined Acme.", [("Monday", "date"), ("Ana", "per"), ("Acme", "org")])
    job.relations = [Relation(1, 0, "at"), Relation(1, 2, "at"), Relation(2, 1, "pays")]
    (new,) = relabel([job], {"per": "Peop", "org": "Org", "at": "Work_For"})
    assert names(new) == [("Ana", "Peop"), ("Acme", "Org")]
    assert facts(new) == [("Ana", "Work_For", "Acme")]


def test_a_change_of_case_moves_no_entity():
    streets = [labelled(f"{street} in Bonn", [("Bonn", "LOC")]) for street in ("Markt", "Poststraße")]
    assert names(*(recase(street, str.upper) for street in streets)) == [("BONN", "LOC"), ("Bonn", "LOC")]


def test_an_excerpt_keeps_the_mentions_in_its_sentences():
    words = [["Ana", "met", "Cy"], ["She", "saw", "Bo"], ["He", "thanked", "her"]]
    known = labelled("Ana met Cy She saw Bo He thanked her", clusters=[["Ana", "She", "her"], ["Cy"], ["Bo", "He"]])
    part = excerpt(Document.from_words(words, clusters=known.clusters, scheme="litbank"), 1, 3)
    assert (part.text, part.scheme) == ("She saw Bo He thanked her", "litbank")
    assert chains(part) == [["She", "her"], ["Bo", "He"]]


def test_gums_other_mentions_become_singletons():
    linked = Document.from_words([["", "Ana", "sold", "her", "car"]], clusters=[[Span(1, 4), Span(10, 13)]])
    full = Document.from_words([["|", "Ana", "sold", "her", "car"]], clusters=[[Span(2, 5)], [Span(11, 18)]])
    assert chains(prepare("asp-flan-t5-large-coref")["with_singletons"](linked, full)) == [["Ana", "her"], ["her car"]]


def test_only_the_teachers_sure_relations_stay(script, tmp_path):
    guessed = replace(PLACES[0], relations=[Relation(0, 1, "In", 0.9), Relation(1, 0, "In", 0.89)])
    write_documents([guessed], tmp_path / "guessed.jsonl")
    script("hub_cards/asp-flan-t5-small-ere/keep_sure.py", tmp_path / "guessed.jsonl", tmp_path / "sure.jsonl")
    assert list(read_documents(tmp_path / "sure.jsonl")) == [PLACES[0]]


def test_a_teacher_reads_no_text_that_shares_ten_words_with_a_test_set():
    scored = teacher_text.phrases(["so one , two three four five six seven eight nine ten ."])
    nine = "One, two three four five six seven eight nine"
    assert teacher_text.unseen([f"Count: {nine} ten!", f"Count: {nine}!"], scored) == [f"Count: {nine}!"]


@pytest.mark.parametrize("damaged", ["Oslo (; ) is old.", "It covers  of land.", "It is , at most.", "See formula_3."])
def test_plain_text_ends_where_its_extractor_dropped_words(damaged):
    assert plain_text.sound_opening(f"It rains.\n\nIt pours.\n{damaged}\nIt stops.", 600) == "It rains.\nIt pours."


def test_made_up_details_are_what_their_labels_say():
    shapes = {
        "email": r"\S+@example\.\w+",
        "ip address": r"\d+(\.\d+){3}",
        "percentage": r"[\d.]+(%| per ?cent)",
        "clock time": r"\d\d:\d\d|([1-9]|1[0-2])(:\d\d)? [AP]M",
    }
    documents = list(forms(100))
    checked = [(name, label) for name, label in names(*documents) if label in shapes]
    assert {label for _, label in checked} == set(shapes)
    assert [name for name, label in checked if not re.fullmatch(shapes[label], name)] == []
    assert documents == list(forms(100))


def test_a_made_up_sentence_holds_a_relation_only_if_it_states_it():
    made_up = list(contrasts(600, {"person": ["Ana"], "organization": ["Acme"], "location": ["Oslo"]}))
    assert set(names(*made_up)) == {("Ana", "person"), ("Acme", "organization"), ("Oslo", "location")}
    about_a_home = [each for each in made_up if re.search("liv|resid|home", each.text)]
    denials = [each for each in made_up if re.search("not |n't|never|refused", each.text)]
    assert 0 < sum(each in denials for each in about_a_home) < len(about_a_home)
    assert facts(*denials) == []
    assert [each for each in made_up if ("Ana", "residence", "Oslo") in facts(each)] == [
        each for each in about_a_home if each not in denials
    ]


def test_copies_of_a_sentence_pool_their_entities():
    marks = [[("New York", "city")], [("York", "person"), ("Ana", "actor")]]
    (merged,) = few_nerd.merge(labelled("Ana left New York", entities) for entities in marks)
    assert names(merged) == [("Ana", "actor"), ("New York", "city")]


def test_a_slot_leaves_out_the_spaces_around_it():
    parts = [{"text": "Play"}, {"text": " Blue Train ", "entity": "object_name"}, {"text": " ", "entity": "x"}]
    assert names(entity_corpora.snips_query(parts)) == [("Blue Train", "object name")]


def test_a_fact_joins_the_nearest_mentions_in_an_articles_opening():
    def mention(sentence, first, label):
        return {"sent_id": sentence, "pos": [first, first + 1], "type": label}

    article = {
        "sents": [["Lund", "writes", "books", "."], ["Ana", "left", "Oslo", "."], ["Bergen", *["on"] * 300]],
        "vertexSet": [[mention(0, 0, "PER"), mention(1, 0, "PER")], [mention(1, 2, "LOC")], [mention(2, 0, "LOC")]],
        "labels": [{"h": 0, "t": 1, "r": "P1"}, {"h": 0, "t": 2, "r": "P1"}],
    }
    opening = relation_corpora.redocred_opening(article, {"P1": "residence"})
    assert names(opening) == [("Lund", "person"), ("Ana", "person"), ("Oslo", "location")]
    assert facts(opening) == [("Ana", "residence", "Oslo")]


def test_knowledge_nets_facts_are_read_where_offsets_and_highlights_agree():
    def row(label, *offsets):
        markup = '<p> <span id="subject">Bo</span> &amp; <span id="object">Ana</span></p>'
        return "<tr>" + "".join(f"<td>{cell}</td>" for cell in (1, 7, 100, 108, *offsets, label, markup)) + "</tr>"

    table = row("CHILD_OF", 100, 102, 105, 108) + row("SPOUSE", 100, 102, 104, 107) + row("CEO", *"----")
    (passage,) = relation_corpora.knowledge_net_passages(table)
    assert (passage.text, passage.links_only) == ("Bo & Ana", True)
    assert facts(passage) == [("Ana", "child", "Bo")]


def test_a_noun_is_labelled_with_what_it_is_a_kind_of(tmp_path):
    kinds = [f"0{number} 13 n 01 kind_{number} 0 001 @ 01 n 0000 | a fruit" for number in range(3, 9)]
    top = ["  1 The licence", "01 13 n 02 edible_fruit 0 produce 0 001 @ 02 n 0000 | it", "02 03 n 01 thing 0 000 | it"]
    (tmp_path / "data.noun").write_text("\n".join(top + kinds))
    (tmp_path / "index.noun").write_text("edible_fruit n 1 0 1 0 01\nproduce n 2 0 2 0 02 01\n")
    words = "".join(f'<wf id="w{n}" sent="1">{word}</wf>' for n, word in enumerate(["Ana_Lund", "ate", "crab_apples"]))
    sense = '<term><target id="w2"/><externalRef reftype="synset" reference="eng30-03-n"/></term>'
    semcor = SemCor(WordNet(tmp_path))
    ((noun, synset),) = names(*semcor.sentences(f"<NAF>{words}{sense}</NAF>".encode()))
    assert (noun, semcor.lineage(synset)) == ("crab apples", ["edible fruit"])
    assert semcor.wordings == {"edible fruit": []}


def test_an_entity_is_marked_just_when_a_label_of_its_own_is_asked():
    cast = labelled("Ana saw Bo in Oslo", [("Ana", "actor"), ("Bo", "other person"), ("Oslo", "city")])
    truth = {"ana": ["actor", "person"], "bo": ["person"], "oslo": ["city", "geopolitical entity", "location"]}
    wordings = {label: [label.upper()] for labels in truth.values() for label in labels}
    drawn = list(Asker(wordings, Random(0)).draw(Corpus([cast], 300, lineage, together=(1,), strangers=["fruit"])))
    for document in drawn:
        asked = {name.lower(): name for name in document.asked["entities"]}
        finest = {name: next((asked[x] for x in labels if x in asked), None) for name, labels in truth.items()}
        assert {name.lower(): label for name, label in names(document)} == {k: v for k, v in finest.items() if v}
    assert {"actor", "ACTOR", "person", "PERSON"} == {label for name, label in names(*drawn) if name == "Ana"}
    assert any("fruit" in document.asked["entities"] for document in drawn)


def test_a_relation_reads_true_in_every_wording():
    family = labelled("ana, cy and son bo", [("ana", None), ("cy", None), ("bo", None)])
    family = replace(family, relations=[Relation(0, 2, "child"), Relation(0, 1, "sibling")], links_only=True)
    truth = {
        *(("ana", name, "bo") for name in ("child", "parent of", "has child")),
        *(("bo", name, "ana") for name in ("child of", "parent")),
        *(("ana", name, "cy") for name in ("sibling", "brother or sister", "sibling of")),
        *(("cy", name, "ana") for name in ("sibling", "brother or sister", "sibling of")),
    }
    drawn = list(Asker(ENTITY_WORDINGS, Random(0)).draw(Corpus([family], 200, together=(1,))))
    for document in drawn:
        found = {(head.lower(), name, tail.lower()) for head, name, tail in facts(document)}
        assert found == {fact for fact in truth if fact[1] in document.asked["relations"]}
        assert document.links_only
        assert [span.type for span in document.entities] == [None] * 3
    assert set(facts(*drawn)) >= truth


def test_what_the_open_models_cannot_learn_is_left_out_and_counted():
    count = RECENT_CANDIDATES + 2
    entities = [(0, 2, "thing"), *((word, word + 1, "thing") for word in range(1, count + 1))]
    crowd = from_words(["x"] * (count + 1), entities, [Relation(0, count - 1, "near"), Relation(0, count, "far")])
    asker = Asker({}, Random(0))
    answer = asker.answer(crowd, Corpus([crowd], 1), {"thing": "thing"}, {"near": "near", "far": "far"})
    assert answer.relations == [Relation(0, RECENT_CANDIDATES, "near")]
    assert list(asker.draw(Corpus([labelled("word " * 300, [("word", "thing")])], 1))) == []
    assert asker.left_out == {
        "entities that overlap another": 1,
        "relations over 64 mentions apart": 1,
        "texts over 1,400 characters": 1,
    }


def test_a_relation_stays_in_one_passage_when_its_text_overflows_the_window():
    story = labelled(f"Ana sang. {'It rained all day. ' * 9}Bo left.", [("Ana", "A"), ("Bo", "A")], [(0, 1, "R")])
    answer = Asker({}, Random(0)).answer(story, Corpus([story], 1), {"A": "A"}, {"R": "R"})
    processor = tiny_processor("ere", named_labels=True, window=16, pack_sentences=True)
    (example,), _ = processor.training_examples([answer])
    assert len(example.rows) > 1
    assert example.passages == [0, 0]


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A repository on a host that is a folder, pinned to a commit whose file was later changed."""
    folder = tmp_path / "host" / "owner" / "corpus"
    folder.mkdir(parents=True)
    monkeypatch.setattr(repositories, "HOST", (tmp_path / "host").as_uri())

    def git(*arguments):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", "-C", folder, *author, *arguments], text=True)

    git("init", "--quiet")
    for content in (b"\xef\xbb\xbfold\r\n", b"new\n"):
        (folder / "São Paulo.txt").write_bytes(content)
        git("add", ".")
        git("commit", "--message", "Publish")
    return repositories.Repository("owner/corpus", git("rev-parse", "HEAD~").strip())


def test_a_repository_is_fetched_once_at_its_pinned_commit(published, tmp_path):
    cache = repositories.Cache(tmp_path / "cache")
    assert list(cache.texts(published, "*.txt")) == ["old\n"]
    (tmp_path / "host").rename(tmp_path / "gone")
    assert list(cache.texts(published, "*.txt")) == ["old\n"]
    with pytest.raises(DataError, match=r"owner/corpus has no file \*.csv"):
        cache.paths(published, "*.csv")


def test_a_failed_fetch_leaves_nothing_in_the_cache(published, tmp_path):
    with pytest.raises(DataError, match=r"fetch .*owner/corpus"):
        repositories.Cache(tmp_path / "cache").paths(published._replace(commit="1" * 40), "*")
    assert list((tmp_path / "cache" / "owner").iterdir()) == []


DEAL = "[Orbex|company] of [Leeds|city] went to [Halden|company].\n3>1 acquired; <sold to\n1=3 rival of\nno sued"


def test_a_stated_fact_reads_true_under_each_name_that_is_asked():
    other = stated.parse("[Bo|person] left [Acme|company] for [Velto|company].\n2>3 acquired; bought; sued")
    examiner = stated.Examiner([stated.parse(DEAL), other], Asker({}, Random(0)))
    drawn = [document for _ in range(60) for document in examiner.draw(examiner.records[:1])]
    truth = {("Halden", "acquired", "Orbex"), ("Orbex", "sold to", "Halden")}
    truth |= {("Orbex", "rival of", "Halden"), ("Halden", "rival of", "Orbex")}
    assert all(set(facts(each)) == {fact for fact in truth if fact[1] in each.asked["relations"]} for each in drawn)
    # `bought` is no example of what is false here, since another record shows that it means `acquired`.
    assert {name for each in drawn for name in each.asked["relations"]} == {"acquired", "sold to", "rival of", "sued"}


def test_the_stated_records_are_well_formed_and_dev_is_apart():
    training, held_out = ({record.document.text for record in part} for part in stated.read_records())
    assert held_out and training.isdisjoint(held_out)
    with pytest.raises(DataError, match="no entities 3>4"):
        stated.parse(DEAL.replace("3>1", "3>4"))


def test_an_address_holds_its_town_and_postcode():
    nested = [
        (document.text_of(outer), inner.type)
        for document in forms(300)
        for outer in document.entities
        for inner in document.entities
        if inner is not outer and outer.start <= inner.start < outer.end and outer.type == "address"
    ]
    assert {label for _, label in nested} == {"city", "postal code", "province"}
