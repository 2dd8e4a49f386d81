"""Markdown, HTML and quoted mail: their marks are no words, and hide no sentence's end."""

from random import Random

import pytest

from asp_hf import Document, Span
from asp_hf.processing.markup import without_markup
from asp_hf.processing.sentences import Sentences
from asp_hf.processing.words import WORD, cut_words


def words_of(text):
    return cut_words(Document(text), (match.span() for match in WORD.finditer(text)), ()).of(text)


@pytest.mark.parametrize(
    "text",
    [
        "Ana sang. **Bo** painted.",
        "**Ana sang.** Bo painted.",
        "Ana sang. _Bo_ painted.",
        "<p>Ana sang.</p><p>Bo painted.</p>",
        'Ana sang. <a href="x">Bo</a> painted.',
        "> Ana sang.\n> Bo painted.",
        "Ana sang.--Bo painted.",
        "Ana sang!--Bo painted.",
        "## Ana\nBo painted.",
    ],
)
def test_markup_hides_no_sentences_end(text):
    sentences = Sentences(Document(text))
    ana, bo = (sentences.number_of(Span(text.index(name), text.index(name) + 2)) for name in ("Ana", "Bo"))
    assert bo == ana + 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("## Marta Olsen", "Marta Olsen"),
        ("> in San\n> Diego", "in San Diego"),
        (">> in San\r\n>> Diego", "in San Diego"),
        ("**Bo** and _Cy_ <em>ran</em>", "Bo and Cy ran"),
        ("> 5 mg", "> 5 mg"),
        ("2 * 3 * 4", "2 * 3 * 4"),
        ("#1 in C#", "# 1 in C #"),
        ("a_b_c __init__", "a _ b _ c _ _ init _ _"),
    ],
)
def test_marks_are_no_words_and_what_only_looks_like_them_stays(text, words):
    assert words_of(text) == words.split()


def test_every_offset_stays():
    parts = ["*", "**", "_", "#", "## ", "> ", "\n", " ", "<p>", "</b>", "Ana", "5", "."]
    for random in map(Random, range(300)):
        text = "".join(random.choices(parts, k=12))
        assert all(new == old or new.isspace() for new, old in zip(without_markup(text), text, strict=True))
