"""One small file in each format that has no sample in `one_sentence`, all of the same sentence."""

import io
import json

import pyarrow
import pyarrow.parquet
from one_sentence import ANA, OSLO, REGIONS, TEXT, WORDS, conllu_row, lines
from openpyxl import Workbook

TAGS = ["B-PER", "I-PER", "O", "B-LOC", "O"]
TRIPLES = [[0, 8, "PER"], [14, 18, "LOC"]]


def rows(template, tags=TAGS):
    return "".join(template.format(word=word, tag=tags[index], n=index + 1) + "\n" for index, word in enumerate(WORDS))


def quoted(value):
    return '"' + value.replace('"', '""') + '"'


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def parquet(*records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(records)), stream := io.BytesIO())
    return stream.getvalue()


def bioc_annotation(key, label, offset, quote):
    location = f'<location offset="{offset}" length="{len(quote)}"/>'
    return f'<annotation id="{key}"><infon key="type">{label}</infon>{location}<text>{quote}</text></annotation>\n'


def bioc_passage(offset, text, *annotations):
    return f"<passage><offset>{offset}</offset><text>{text}</text>\n{''.join(annotations)}</passage>\n"


def bioc(*parts):
    return f'<?xml version="1.0"?>\n<collection><document><id>7</id>\n{"".join(parts)}</document></collection>\n'


LABELLED = [ANA | {"label": "PER"}, OSLO | {"label": "LOC"}]
OLD_DOCCANO = [
    {"start_offset": start, "end_offset": end, "label": 4, "label_name": name} for start, end, name in TRIPLES
]
BIOC_JSON = [
    {"infons": {"type": label}, "text": TEXT[start:end], "locations": [{"offset": start, "length": end - start}]}
    for start, end, label in TRIPLES
]
WITH_ENTITIES = {
    "label-key.jsonl": lines({"text": TEXT, "entities": LABELLED}),
    "annotations.jsonl": lines({"text": TEXT, "annotations": LABELLED}),
    "pipeline.jsonl": lines(
        {"text": TEXT, "entities": [ANA | {"entity_group": "PER", "word": "Ana Lima"}, OSLO | {"entity_group": "LOC"}]}
    ),
    "ner-key.jsonl": lines({"tokens": WORDS, "ner": TAGS}),
    "label-tags.jsonl": lines({"tokens": WORDS, "label": ["PER-B", "PER-I", "O", "LOC-B", "O"]}),
    "old-doccano.jsonl": lines({"text": TEXT, "annotations": OLD_DOCCANO}),
    "pairs.json": json.dumps([[TEXT, {"entities": TRIPLES}]], indent=1),
    "pair.jsonl": lines([TEXT, {"entities": TRIPLES}]),
    "annotator.json": json.dumps({"classes": ["PER", "LOC"], "annotations": [None, [TEXT, {"entities": TRIPLES}]]}),
    "doc.jsonl": lines({"text": TEXT, "ents": LABELLED, "tokens": [{"id": 0, "start": 0, "end": 3}]}),
    "pubtator.txt": "7|t|Ana Lima\n7|a|left Oslo .\n7\t0\t8\tAna Lima\tPER\n7\t14\t18\tOslo\tLOC\n\n",
    "bioc.json": json.dumps({"documents": [{"passages": [{"offset": 0, "text": TEXT, "annotations": BIOC_JSON}]}]}),
    "misc.conllu": "".join(conllu_row(n + 1, WORDS[n], f"Gloss=E-mail|name={tag}") for n, tag in enumerate(TAGS)),
    "header.tsv": "word\ttag\n" + rows("{word}\t{tag}"),
    "header-bare.txt": "word\ttag\n" + rows("{word}\t{tag}", ["PER", "PER", "O", "LOC", "O"]),
    "blanks.csv": "Token,Label\n" + rows("{word},{tag}", ["PER", "PER", "", "LOC", ""]),
    "kaggle.csv": "Sentence #,Word,POS,Tag\nSentence: 1" + rows(",{word},NN,{tag}"),
    "reversed.csv": "tag;token;sentence_id\n" + rows("{tag};{word};1"),
    "commas.txt": rows("{word},{tag}"),
    "padded.csv": rows("{word}, {tag}"),
    "semicolons.csv": rows("{word};{tag}"),
    "all-quoted.tsv": rows('"{word}"\t"{tag}"'),
    "padded-in-quotes.tsv": rows('"{word}"\t"{tag}"').replace('"Ana"\t"B-PER"', '"Ana "\t"B-PER "'),
    "padded-in-quotes.csv": rows('"{word}"," {tag}"'),
    "quoted-tag-first.csv": rows('" {tag}","{word}"'),
    "blanks-first.csv": "Label,Token\n" + rows("{tag},{word}", ["PER", "PER", "", "LOC", ""]),
    "sentence-ids.tsv": rows("s1\t{word}\t{tag}"),
    "places.tsv": rows("1-{n}\t{word}\t{tag}"),
    "tag-first.txt": rows("{tag}\t{word}"),
    "suffixes.txt": rows("{word} {tag}", ["PER-B", "PER-I", "O", "LOC-B", "O"]),
    "lower-case.txt": rows("{word} {tag}", ["b-PER", "i-PER", "o", "b-LOC", "o"]),
    "bare.txt": rows("{word} {tag}", ["PER", "PER", "O", "LOC", "O"]),
    "label-studio.csv": f"id,text,label\n1,{TEXT},{quoted(json.dumps([each['value'] for each in REGIONS]))}\n",
    "pandas.csv": f",tokens,ner_tags\n0,{quoted(str(WORDS))},{quoted(str(TAGS))}\n",
    "words.xlsx": workbook(data=[["word", "tag"], *zip(WORDS, TAGS, strict=True)]),
    "tags.parquet": parquet({"tokens": WORDS, "ner_tags": TAGS}),
    "spans.parquet": parquet({"text": TEXT, "entities": LABELLED}),
}
WITH_RELATIONS = {
    "gliner.json": json.dumps(
        [{"tokenized_text": WORDS, "ner": [[0, 1, "PER"], [3, 3, "LOC"]], "relations": [[0, 1, "Left"]]}]
    ),
    "inline.txt": "[Ana Lima|PER] left [Oslo|LOC] . [Ana Lima|Left|Oslo]\n",
    "bioc.xml": bioc(
        bioc_passage(0, "Ana Lima", bioc_annotation("a", "PER", 0, "Ana Lima")),
        bioc_passage(9, "left Oslo .", bioc_annotation("b", "LOC", 14, "Oslo")),
        '<relation><infon key="type">Left</infon><node refid="a"/><node refid="b"/></relation>\n',
    ),
    "webanno.tsv": "#FORMAT=WebAnno TSV 3.3\n"
    "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value\n"
    "#T_RL=webanno.custom.Link|kind|BT_de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity\n\n\n"
    f"#Text={TEXT}\n"
    "1-1\t0-3\tAna\t*[1]\tPER[1]\t_\t_\t\n"
    "1-2\t4-8\tLima\t*[1]\tPER[1]\t_\t_\t\n"
    "1-3\t9-13\tleft\t_\t_\t_\t_\t\n"
    "1-4\t14-18\tOslo\t*\tLOC\tLeft\t1-1[1_0]\t\n"
    "1-5\t19-20\t.\t_\t_\t_\t_\t\n",
}
OF_TEXTS = {
    "texts.csv": f'id,text\n7,"{TEXT}"\n',
    "texts.tsv": f"id\ttext\n7\t{TEXT}\n",
    "texts.xlsx": workbook(data=[["id", "text"], [7, TEXT]]),
    "texts.parquet": parquet({"id": 7, "text": TEXT}),
}
