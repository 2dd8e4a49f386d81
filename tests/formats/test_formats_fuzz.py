"""Whatever is done to a file, reading it ends in documents or in a `DataError` that names it."""

import gzip
import io
import json
import random
import re
import zipfile

import format_samples
import one_sentence
import pytest

from asp_hf.formats import READ_FORMATS, write_documents
from asp_hf.formats.writing import FILE_FORMATS
from asp_hf.processing.document import DataError

ROUNDS = 40
SAMPLES = one_sentence.SAMPLES | format_samples.WITH_ENTITIES | format_samples.WITH_RELATIONS
SAMPLES |= format_samples.OF_TEXTS
PIECES = [*'\t\n\r ,;|"[]{}()<>#=\\_-.*:0', "", "\0", "\ufeff", "🚲", "-1", "9" * 30, "O", "B-", "text", "word", "[1]"]
VALUES = [None, True, -1, 1.5, 10**30, "", "a", "\ud800", [], [None], [[]], ["a"], [[0, 1]], {}, {"a": []}, [{}]]


def with_other_value(value, generator):
    if not isinstance(value, list | dict) or not value or generator.random() < 0.15:
        return generator.choice(VALUES)
    key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_other_value(value[key], generator)
    if generator.random() < 0.1:
        del value[key]
    return value


def with_other_pieces(text, generator):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(generator.randint(1, 4)):
        start = generator.randrange(len(pieces) + 1)
        stop = start + generator.choice([0, 1, 1, 2, 10, 1000])
        pieces[start:stop] = [generator.choice(PIECES + pieces[:30])]
    return "".join(pieces)


def with_other_bytes(content, generator):
    place = generator.randrange(len(content))
    return content[:place] + generator.randbytes(1) + content[place + generator.choice([1, 1, 1, 5000]) :]


def damaged(name, content, generator):
    """A name and the bytes for it."""
    if name.endswith(".xlsx") and generator.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
            for part in old.namelist():
                xml = old.read(part).decode()
                new.writestr(part, with_other_pieces(xml, generator) if "sheet1" in part else xml)
        return name, stream.getvalue()
    if isinstance(content, bytes):
        return name, with_other_bytes(content, generator)
    chance = generator.random()
    if chance < 0.05:
        return f"{name}.gz", with_other_bytes(gzip.compress(content.encode(), mtime=0), generator)
    if chance < 0.1:
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return f"{name}.zip", with_other_bytes(stream.getvalue(), generator)
    if ".json" in name and chance < 0.7:
        return name, json.dumps(with_other_value(json.loads(content), generator)).encode()
    return name, with_other_pieces(content, generator).encode()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_documents_or_a_data_error(read, name):
    generator = random.Random(name)
    for _ in range(ROUNDS):
        options = generator.choice(
            [{}] * 7
            + [{"format": generator.choice(READ_FORMATS)}, {"columns": "word,ner"}, {"text_column": "text"}]
            + [{"encoding": generator.choice(["utf-16", "cp1252", "shift_jis"])}]
        )
        try:
            documents = read(*damaged(name, SAMPLES[name], generator), **options)
        except DataError as error:
            assert name.partition(".")[0] in str(error)
        else:
            write_documents(documents, stream := io.StringIO(), generator.choice(FILE_FORMATS))
            stream.getvalue().encode()
