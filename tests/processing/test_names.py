"""Coreference keeps different names apart, and the names of one bearer together."""

from collections import Counter
from random import Random

import pytest
from tiny import TEXTS, random_model
from transformers import pipeline

from asp_hf import DataError, Document, Span, predict
from asp_hf.processing.english_linking import best_spelling, cluster_names, link_by_name


def clusters(mentions, antecedent, aliases=None):
    """The clusters that come of a model that is 99% sure of each mention's `antecedent(number)`."""
    text = "".join(f"and {mention} left; " for mention in mentions)
    starts = [sum(len(mention) + 11 for mention in mentions[:number]) + 4 for number in range(len(mentions))]
    spans = [Span(start, start + len(mention)) for start, mention in zip(starts, mentions, strict=True)]
    options = [[(number, 0.01), (antecedent(number), 0.99)] for number in range(len(mentions))]
    found = {}
    for link, score in link_by_name(Document(text), spans, options, aliases):
        assert 0 < score <= 1
        found.setdefault(link.tail, []).append(mentions[link.head])
    return list(found.values())


def merging(number):
    return max(0, number - 1)


def splitting(number):
    return number


@pytest.mark.parametrize(
    "names",
    [
        ["Mr. Bingley", "Mr. Darcy", "Mr. Bennet"],
        ["Mr. Bennet", "Mrs. Bennet", "Miss Bennet"],
        ["Mrs. Bennet", "Elizabeth Bennet"],
        ["Elizabeth Bennet", "Mrs Bennet", "Mr Bennet"],
        ["Jane Bennet", "Elizabeth Bennet", "Lady Lucas", "Charlotte Lucas", "Sir William Lucas"],
        ["Marie Curie", "Pierre Curie"],
        ["J. Smith", "K. Smith"],
        ["George W. Bush", "George H. Bush"],
        ["Martin Luther King Jr.", "Martin Luther King Sr."],
        ["Elizabeth I", "Elizabeth II"],
        ["Brahms", "Dvořák"],
        ["MR. DARCY", "poor Jane", "Mr. Hurst, who slept"],
        ["Lady Catherine", "Kitty"],
        ["Lady Catherine de Bourgh", "Kitty"],
        ["Colonel Forster", "Mrs. Forster"],
        ["Colonel Fitzwilliam", "Fitzwilliam Darcy"],
        ["Jane", "Jane and Elizabeth"],
        ["Mr. Smith", "Mary Smith"],
        ["Henry Ford", "Ford Motor Co."],
    ],
    ids=" / ".join,
)
def test_different_names_stay_apart_however_sure_the_model_is(names):
    assert clusters(names, merging) == [[name] for name in names]


@pytest.mark.parametrize(
    "names",
    [
        ["Elizabeth Bennet", "Lizzy", "Miss Eliza", "Elizabeth's", "my dear Lizzy"],
        ["Darcy", "Mr. Darcy", "Mr Darcy", "MR. DARCY", "Fitzwilliam Darcy"],
        ["John F. Kennedy", "J. F. Kennedy", "J.F. Kennedy", "Jack Kennedy", "President Kennedy", "JFK"],
        ["International Business Machines Corp.", "IBM", "I.B.M.", "IBM Corp."],
        ["Norvik Corp.", "Norvik", "Norvik Corporation"],
        ["the Bank of England", "BOE"],
        ["Marta Olsen", "Mrs. Olsen", "Ms. Olsen", "Olsen"],
        ["Marta Olsen", "Dr. Olsen", "Professor Marta Olsen"],
        ["William Gates", "Bill Gates", "Bill"],
        ["Martin Luther King Jr.", "Martin Luther King"],
    ],
    ids=" / ".join,
)
@pytest.mark.parametrize("model", [merging, splitting])
def test_the_names_of_one_bearer_come_together(names, model):
    assert clusters(names, model) == [names]


def test_a_surname_alone_does_not_join_the_members_of_a_family():
    names = ["Miss Bingley", "Bingley", "Mr. Bingley", "Miss Bingley"]
    assert clusters(names, merging) == [["Miss Bingley"] * 2, ["Bingley", "Mr. Bingley"]]


@pytest.mark.parametrize("model", [merging, splitting])
def test_a_man_who_keeps_his_given_name_after_mr_is_not_the_head_of_his_family(model):
    head, wife, brother = ["Mr. Knightley"], ["Mrs. John Knightley"], ["Mr. John Knightley"] * 5 + ["John Knightley"]
    assert clusters(head + wife + brother + head, model) == [head * 2, wife, brother]


@pytest.mark.parametrize(
    "names", [["Mr. Darcy", "Mr. Fitzwilliam Darcy"], ["Mr. Thomas Darcy"] * 5 + ["Mr. Darcy"]], ids=["once", "first"]
)
def test_a_full_name_that_is_rare_or_comes_first_is_the_same_man(names):
    assert clusters(["Miss Darcy", *names], splitting) == [["Miss Darcy"], names]


@pytest.mark.parametrize("group", ["the Misses Spenlow", "Messrs. Spenlow", "Mesdames Spenlow"])
def test_a_plural_title_is_no_given_name(group):
    assert clusters([group, "Mr. Spenlow"], splitting) == [[group], ["Mr. Spenlow"]]


def test_the_model_decides_where_names_only_agree():
    for names in (["Oslo", "Oslo University"], ["Jane Bennet", "Miss Bennet"]):
        others = ["Mr. Bennet"]
        assert clusters(names + others, merging) == [names, others]
        assert len(clusters(names + others, splitting)) == 3


def test_the_model_decides_whose_a_shared_surname_is():
    names = ["Bill Clinton", "Hillary Clinton", "Clinton"]
    assert clusters(names, merging) == [names[:1], names[1:]]


def test_a_name_returns_to_its_cluster_from_any_distance_and_a_pronoun_does_not():
    mentions = ["Heathcliff", *["it"] * 300, "Heathcliff", "he"]
    assert clusters(mentions, lambda number: 0 if mentions[number] == "he" else number)[0] == ["Heathcliff"] * 2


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
    people = [["Mr. Darcy", "Darcy"], ["Mrs. Bennet"], ["Mr. Bennet"], ["Lizzy", "Elizabeth Bennet"], ["Jane"]]
    person = {name: number for number, names in enumerate(people) for name in names}
    for random in map(Random, range(20)):
        mentions = random.choices([*person, "he", "she", "they", "the man"], k=80)
        found = clusters(mentions, lambda number, random=random: random.randint(0, number))
        named = [{person[mention] for mention in cluster if mention in person} for cluster in found]
        assert sorted(map(list, filter(None, named))) == [
            [n] for n in sorted({person[m] for m in mentions if m in person})
        ]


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
    text, mentions = "Ana met Bo.", [{"start": 0, "end": 3}, {"start": 8, "end": 10}]
    model.heads.links.output.bias.data += 50
    find = pipeline("asp-coref", model=model)
    assert find({"text": text, "mentions": mentions})["names"] == ["Ana", "Bo"]
    assert len(find({"text": text, "mentions": mentions}, separate_names=False)["clusters"]) == 1
    assert list(predict(model, processor, TEXTS)) == list(predict(model, processor, TEXTS, batch_size=1))


def test_retrieval_can_be_bounded():
    model, processor = random_model("coref", recent_candidates=2, retrieved_candidates=3, retrieval_reach=6)
    inputs = processor({"text": "a " * 40, "mentions": [{"start": 2 * n, "end": 2 * n + 1} for n in range(40)]})
    found = model.generate(**inputs)
    distances = (found.antecedents[:, :1] - found.antecedents)[found.antecedent_scores > 0]
    assert distances.max() == 6


def test_a_span_that_ran_on_once_does_not_name_a_main_character():
    assert best_spelling(Counter({"Margaret": 600, "Margaret Oniton": 1})) == "Margaret"
    assert best_spelling(Counter({"Margaret": 600, "Margaret Schlegel": 3})) == "Margaret Schlegel"
    assert best_spelling(Counter({"Margaret": 6, "Margaret Schlegel": 1})) == "Margaret Schlegel"
