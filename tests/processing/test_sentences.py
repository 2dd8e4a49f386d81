"""How raw text is cut into words, sentences and lines, and what the bundled models then find in it."""

import textwrap
from functools import cache
from random import Random

import pytest
import regex
from tiny import find, tiny_processor

from asp_hf import Document, Span
from asp_hf.processing.english_possessives import without_possessive
from asp_hf.processing.words import WORD

pytestmark = pytest.mark.filterwarnings("ignore:The backbone cannot read")
processor = cache(tiny_processor)


def windows(value, task="ere"):
    """The text of each window. For `ere`, those are the sentences."""
    (layout,) = processor(task)(value).layouts
    starts, ends = layout.words.starts, layout.words.ends
    return [layout.document.text[starts[row.window.words[0]] : ends[row.window.words[-1]]] for row in layout.rows]


def assert_cut_at_bars(marked, task="ere"):
    assert windows(marked.replace("|", ""), task) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "Norvik Corp. President Marta Olsen resigned on Monday.",
        "They thanked Halden Inc. CEO Bo Berg and Acme Co. Ltd. Chairman Li Wei.",
        "She sold it to Warner Bros. Pictures at 5 p.m. Tuesday.",
        "Shares of Halden Inc. (Nasdaq: HLD) fell.",
        "He was hired by Halden Ltd. Finance Director Bo Berg.",
        "NORVIK CORP. HIRES DR. MARTA OLSEN",
        "J. A. Smith met John F. Kennedy, Martin King Jr. and U.S. Sen. Ana Silva in St. Louis.",
        "Mr. He cited Reed v. The Queen, e.g. The Times.",
        "He works for Norvik Corp.| She lives in Oslo.",
        "Bo joined Halden Inc.| Marta Olsen lives in Oslo.| It is cold.",
        "Ana lives in the U.S.| Her brother took vitamin C.| The end came on Main St.| I left.",
        "The rain fell on Italy. [22]| Letters mention John Claridge.",
        "The rain fell on Italy.[22][23]| Letters came.[a]| More came.[note 3][iv]| None came.[citation needed]| So.",
        'He said "no."[4, 7–9]| Ana left [5].| Bo stayed.[6]: 45| Li ran.[7]|Tom hid.',
        "It fell on Italy.²²| Letters came.3,4| Version 2.5 Beta came.",
        "It went to the U.S.[3]| Marta met Norvik Corp.[4] President Bo Berg.",
        "Smith et al. [22] showed it.| [Ana] agreed.",
    ],
)
def test_abbreviations_and_citations_neither_cut_a_sentence_nor_join_two(marked):
    assert_cut_at_bars(marked)


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", " \n  ", "\u2028"])
@pytest.mark.parametrize("task", ["ner", "ere"])
@pytest.mark.parametrize(
    "marked",
    [
        "Kind regards,\nMarta Olsen|\nSiemens|\nMunich",
        "Tom Reed|\nHead of Sales|\nNorvik Inc.|\nOslo|\ntom.reed@example.org|\nwww.example.org",
        "Professor Marta Olsen|\nSiemens Healthineers|\nMunich.",
        "Marta Olsen|\nSiemens|\nMunich|\nThis message is meant for its addressee only.",
        "Senior Vice President, Global Sales and Marketing Operations Europe|\nSiemens",
        "Marta Olsen|\n\nSiemens",
        "Ana moved to Oslo|\nPeter lives in Rome",
        "aspirin|\nibuprofen",
        "- We met Ana Silva|\n- Bo Berg was late.",
        "From: Ana Silva|\nTo: Bo Berg|\nSubject: Oslo is wet.",
        "Ana Silva|\tNokia|\nBo Berg| \t\tVolvo",
        "Life in London|\nByron moved there" + " and stayed" * 12 + ".",
        "New\nYork",
        "\tFerries leave New\nYork daily.",
        "We met Marta\nOlsen at the University of\nOslo, and then went home together.",
        "Marta Olsen\nworks for Sie-\nmens.",
    ],
)
def test_lines_stay_apart_unless_they_wrap(marked, task, line_break):
    assert_cut_at_bars(marked.replace("\n", line_break), task)


PROSE = (
    "Yesterday President Marta Olsen of Norvik Corp. met Peter Novak and Ana Silva in Buenos Aires. "
    "The Royal Bank of Scotland had lent Brightmoor Mills Holdings 40 million pounds in 1999, Tom Reed said. "
    "Nobody at Goldman Sachs International would say why (or when) Li Wei left for Hong Kong."
)


def test_prose_has_the_same_sentences_at_any_width():
    for width in range(24, 120):
        wrapped = windows(textwrap.fill(PROSE, width))
        assert [sentence.replace("\n", " ") for sentence in wrapped] == windows(PROSE), width


def test_finished_lines_and_marked_sentences_still_share_a_window():
    assert len(windows("It rained.\nWe left.[2]\n\nThey said:\n\nGo!", "ner")) == 1
    assert len(windows(Document("Oslo\nBergen", sentences=[Span(0, 4), Span(5, 11)]), "ner")) == 1


def test_a_given_span_holds_lines_together():
    assert windows({"text": "Halden\nMills\nOslo", "entities": [{"start": 0, "end": 12}]}) == ["Halden\nMills", "Oslo"]


def test_words_are_made_of_whole_graphemes():
    parts = ["Berg", "n't", "'s", "e\u0301", "👩", "🏽", "\u200d", "🚀", "🇳", "🇴", "1\ufe0f\u20e3", "\u200c", "क्", "षि"]
    parts += ["🏴\U000e0067\U000e007f", "กำ", "ｶﾞ", "\u1112\u1161\u11ab", "a" * 63, "\u0301" * 9, ".", " x"]
    random = Random(0)
    for _ in range(500):
        text = "x" + "".join(random.choices(parts, k=8))
        boundaries = {0, *(grapheme.end() for grapheme in regex.finditer(r"\X", text))}
        assert {edge for word in WORD.finditer(text) for edge in word.span()} <= boundaries, ascii(text)


def test_an_endless_grapheme_fits_in_a_window():
    assert processor("ner")("👩\u200d" * 5000)["input_ids"].shape[1] < 512


@pytest.mark.parametrize(
    ("text", "found", "label", "kept"),
    [
        ("I love Oslo's parks.", "Oslo's", "LOC", "Oslo"),
        ("The book is by a friend of Peter’s.", "Peter’s", "Peop", "Peter"),
        ("We took James' car.", "James'", "person", "James"),
        ("The idea was Nokia's.", "Nokia's", "ORG", "Nokia"),
        ("HALDEN INC.'S PLAN", "HALDEN INC.'S", "company", "HALDEN INC."),
        ("We read Wendy's diary.", "Wendy's", "PER", "Wendy"),
        ("McDonald's profits rose.", "McDonald's", "ORG", "McDonald's"),
        ("We ate at Zabar's.", "Zabar's", "ORG", "Zabar's"),
        ("Luigi's has closed.", "Luigi's", "ORG", "Luigi's"),
        ("Alzheimer's patients wait.", "Alzheimer's", "disease", "Alzheimer's"),
        ("They call him 'Bones' here.", "'Bones'", "PER", "'Bones'"),
        ("Ana's here.", "'s", "PER", "'s"),
    ],
)
def test_a_possessive_is_taken_off_unless_it_is_in_the_name(text, found, label, kept):
    assert without_possessive(Document(text), find(text, found, label)) == find(text, kept, label)
