"""Coreference keeps different names apart, and the names of one bearer together."""

from random import Random

import pytest
from tiny import TEXTS, random_model
from transformers import pipeline

from asp_hf import DataError, Document, Span, predict
from asp_hf.processing.english_linking import cluster_names, link_by_name


def clusters(mentions, model, aliases=None):
    """The clusters that come of a `model`, which gives the antecedents of a mention's number, with probabilities."""
    text = "".join(f"and {mention} left; " for mention in mentions)
    starts = [sum(len(mention) + 11 for mention in mentions[:number]) + 4 for number in range(len(mentions))]
    spans = [Span(start, start + len(mention)) for start, mention in zip(starts, mentions, strict=True)]
    found = {}
    for link, score in link_by_name(Document(text), spans, map(model, range(len(mentions))), aliases):
        assert 0 < score <= 1
        found.setdefault(link.tail, []).append(mentions[link.head])
    return list(found.values())


def linking(probability):
    """A model that links each mention to the one before it with this probability, and else to none."""
    return lambda number: [(number, 1 - probability), (max(0, number - 1), probability)]


merging, splitting = linking(0.99), linking(0.01)


@pytest.mark.parametrize(
    "names",
    [
        ["Mr. Bingley", "Mr. Darcy", "Mr. Bennet"],
        ["Mr. Bennet", "Mrs. Bennet", "Miss Bennet"],
        ["Jane Bennet", "Elizabeth Bennet", "Charlotte Lucas", "Sir William Lucas"],
        ["Marie Curie", "Pierre Curie"],
        ["J. Smith", "K. Smith"],
        ["George W. Bush", "George H. Bush"],
        ["George H. W. Bush", "George W. Bush"],
        ["Martin Luther King Jr.", "Martin Luther King Sr."],
        ["Robert Downey", "his son Robert Downey Jr."],
        ["Elizabeth I", "Elizabeth II"],
        ["MR. DARCY", "poor Jane", "Mr. Hurst, who slept"],
        ["Mr. Smith", "Mary Smith"],
        ["Norvik Inc.", "Norvik GmbH"],
    ],
    ids=" / ".join,
)
def test_names_that_contradict_each_other_stay_apart_though_the_model_is_sure(names):
    assert clusters(names, merging) == [[name] for name in names]


@pytest.mark.parametrize(
    "names",
    [
        ["Elizabeth Bennet", "Mrs Bennet", "Mr Bennet"],
        ["Brahms", "Dvořák"],
        ["John Adams", "his son John Quincy Adams"],
        ["Northern Ireland", "Ireland"],
        ["Henry Ford", "Ford Motor Co."],
    ],
    ids=" / ".join,
)
def test_unlike_names_stay_apart_if_the_model_is_in_doubt(names):
    assert clusters(names, linking(0.6)) == [[name] for name in names]


@pytest.mark.parametrize(
    "names",
    [
        ["Elizabeth Bennet", "Lizzy", "Miss Eliza", "Elizabeth's", "my dear Lizzy"],
        ["Darcy", "Mr. Darcy", "Mr Darcy", "MR. DARCY"],
        ["John F. Kennedy", "J. F. Kennedy", "J.F. Kennedy", "President Kennedy", "JFK"],
        ["International Business Machines Corp.", "IBM", "I.B.M.", "IBM Corp."],
        ["Norvik Corp.", "Norvik", "Norvik Corporation"],
        ["the Bank of England", "BOE"],
        ["General Motors", "GM"],
        ["Marta Olsen", "Ms. Olsen", "Olsen", "Dr. Olsen", "Professor Marta Olsen"],
        ["Marta Olsen", "Mrs. Olsen"],
        ["William Gates", "Bill Gates", "Bill"],
        ["Renée O'Brien", "Renee O’Brien"],
    ],
    ids=" / ".join,
)
@pytest.mark.parametrize("probability", [0.4, 0.99])
def test_like_names_come_together_unless_the_model_is_sure_that_they_differ(names, probability):
    assert clusters(names, linking(probability)) == [names]


@pytest.mark.parametrize("names", [["Jack London", "London"], ["Michael Jordan", "Jordan"]], ids=" / ".join)
def test_a_sure_model_keeps_like_names_apart(names):
    assert clusters(names, splitting) == [[name] for name in names]


def test_a_given_name_does_not_lead_from_one_full_name_to_another():
    names = ["Jane Austen", "Jane", "Jane Bennet"]
    assert clusters(names, merging) == [names[:2], names[2:]]


def test_the_model_decides_where_names_only_agree():
    names = ["Oslo", "Oslo University"]
    assert (len(clusters(names, merging)), len(clusters(names, splitting))) == (1, 2)


def test_the_model_decides_whose_a_shared_surname_is():
    names = ["Bill Clinton", "Hillary Clinton", "Clinton"]
    assert clusters(names, merging) == [names[:1], names[1:]]


def test_a_name_returns_to_its_cluster_from_out_of_the_models_sight_and_a_pronoun_does_not():
    mentions = ["Heathcliff", *["it"] * 1000, "Heathcliff", "he"]
    found = clusters(mentions, lambda number: [(0 if mentions[number] == "he" else number, 0.99), (number, 0.01)])
    assert found[0] == ["Heathcliff"] * 2


def test_a_pronoun_prefers_its_own_gender():
    text, spans = "Mr. Hurst met Jane. He left.", [Span(0, 9), Span(14, 18), Span(20, 22)]
    links = link_by_name(Document(text), spans, [[(0, 1)], [(1, 1)], [(2, 0.05), (0, 0.25), (1, 0.7)]], None)
    assert [link.tail for link, _ in links] == [0, 1, 0]


def test_aliases_join_what_no_rule_would_and_part_what_one_would():
    names = ["Jack Dawkins", "the Artful Dodger", "Dodger's", "Elizabeth", "Lizzy"]
    aliases = {"Jack Dawkins": ["The Artful Dodger", "Dodger"], "Elizabeth": [], "Lizzy": []}
    for model in (merging, splitting):
        assert clusters(names, model, aliases) == [names[:3], ["Elizabeth"], ["Lizzy"]]


@pytest.mark.parametrize(
    ("aliases", "cause"),
    [(["Lizzy"], "map a name"), ({"A": ["Jo"], "B": ["jo"]}, "both 'A' and 'B'"), ({"A": [" "]}, "must be names")],
)
def test_bad_aliases_are_explained(aliases, cause):
    with pytest.raises(DataError, match=cause):
        pipeline("asp-coref", model=random_model("coref")[0])("Go.", aliases=aliases)


def test_whatever_the_model_says_no_cluster_holds_two_people():
    people = [["Mr. Darcy", "Darcy"], ["Mrs. Gardiner"], ["Mr. Bennet"], ["Lizzy", "Elizabeth Bennet"], ["Jane"]]
    person = {name: number for number, names in enumerate(people) for name in names}
    for random in map(Random, range(20)):
        mentions = ["Mr. Darcy", *random.choices([*person, "he", "she", "they", "the man"], k=80)]
        found = clusters(mentions, lambda number, random=random: [(random.randint(0, number), 0.7), (number, 0.3)])
        assert all(len({person[mention] for mention in cluster if mention in person}) <= 1 for cluster in found)


@pytest.mark.parametrize(
    ("mentions", "name"),
    [
        (["She", "Lizzy", "Lizzy", "Elizabeth Bennet's", "her sister"], "Elizabeth Bennet"),
        (["poor Mr. Hurst, who slept", "Hurst", "MR. HURST", "Mr.\nHurst"], "Mr. Hurst"),
        (["IBM", "International Business Machines Corp."], "International Business Machines Corp."),
        (["It", "the old mill", "the mill"], "the old mill"),
        (["We", "our"], "We"),
        (["Mr. Collins", "WILLIAM COLLINS", "that of Mr. Collins"], "Mr. Collins"),
    ],
)
def test_each_cluster_has_a_best_name(mentions, name):
    text = " ; ".join(mentions)
    starts = [sum(len(mention) + 3 for mention in mentions[:number]) for number in range(len(mentions))]
    document = Document(text, clusters=[[Span(s, s + len(m)) for s, m in zip(starts, mentions, strict=True)]])
    assert cluster_names(document) == [name]
    assert cluster_names(document, {"Given": [mentions[1]]}) == ["Given"]


def test_the_switch_gives_the_plain_linker():
    model, processor = random_model("coref", pool_antecedents=True, separate_names=True)
    text, mentions = "Ana met Tom.", [{"start": 0, "end": 3}, {"start": 8, "end": 11}]
    model.heads.links.output.bias.data += 8
    find = pipeline("asp-coref", model=model)
    assert find({"text": text, "mentions": mentions})["names"] == ["Ana", "Tom"]
    assert len(find({"text": text, "mentions": mentions}, separate_names=False)["clusters"]) == 1
    assert list(predict(model, processor, TEXTS)) == list(predict(model, processor, TEXTS, batch_size=1))


def test_retrieval_can_be_bounded():
    model, processor = random_model("coref", recent_candidates=2, retrieved_candidates=3, retrieval_reach=6)
    inputs = processor({"text": "a " * 40, "mentions": [{"start": 2 * n, "end": 2 * n + 1} for n in range(40)]})
    found = model.generate(**inputs)
    distances = (found.antecedents[:, :1] - found.antecedents)[found.antecedent_scores > 0]
    assert distances.max() == 6
