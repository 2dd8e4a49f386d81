"""The scripts that make training data for our models must keep its labels true."""

from random import Random
from runpy import run_path

from corpora import ROOT
from tiny import labelled

from asp_hf import Document


def prepare(card):
    return run_path(str(ROOT / "hub_cards" / card / "prepare.py"))


def sentence(text, *labels):
    known = labelled(text, *labels)
    return Document.from_words([text.split()], entities=known.entities, relations=known.relations)


def names(*documents):
    return [(document.text_of(span), span.type) for document in documents for span in document.entities]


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
    passages = list(prepare("asp-flan-t5-small-ner")["passages"](PLACES * 4))
    assert [len(passage.sentences) for passage in passages] == [1, 4, 3]
    assert names(*passages) == names(*PLACES * 4)


def test_a_disguised_name_is_the_same_throughout_its_document():
    story = sentence("BERGEN ( Water ) Bergen has water .", [("BERGEN", "LOC"), ("Water", "ORG"), ("Bergen", "LOC")])
    other = sentence("Malmo won .", [("Malmo", "ORG")])
    disguised = list(prepare("asp-flan-t5-small-ner")["disguise"]([story, other] * 20, Random(0)))
    assert {copy.text for copy in disguised[::2]} == {story.text, "MALGEN ( Water ) Malgen has water ."}
