"""One labelled sentence in the commonest formats, and ways to look at what is read from them."""

import json

TEXT = "Ana Lima left Oslo ."
WORDS = TEXT.split()
ENTITIES = [("Ana Lima", "PER"), ("Oslo", "LOC")]
RELATIONS = [("Ana Lima", "Left", "Oslo")]
STORY = "Ana Lima left . She waved"
CLUSTERS = [["Ana Lima", "She"]]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def columns(tags, separator=" "):
    return "".join(f"{word}{separator}{tag}\n" for word, tag in zip(WORDS, tags.split(), strict=True))


def conllu_row(number, word, misc="_"):
    return "\t".join([str(number), word, *"_" * 7, misc]) + "\n"


def region(key, start, end, label):
    value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}
    return {"id": key, "type": "labels", "value": value}


def task(*annotations):
    return {"id": 7, "data": {"text": TEXT}, "annotations": list(annotations)}


ANA, OSLO = {"start": 0, "end": 8}, {"start": 14, "end": 18}
REGIONS = [region("a", 0, 8, "PER"), region("b", 14, 18, "LOC")]
LINK = {"type": "relation", "from_id": "b", "to_id": "a", "direction": "left", "labels": ["Left"]}
SPERT = {
    "tokens": WORDS,
    "entities": [{"type": "PER", "start": 0, "end": 2}, {"type": "LOC", "start": 3, "end": 4}],
    "relations": [{"type": "Left", "head": 0, "tail": 1}],
}
BRAT = "T1\tPER 0 8\tAna Lima\nT2\tLOC 14 18\tOslo\nR1\tLeft Arg1:T1 Arg2:T2\n"

WITH_ENTITIES = {
    "iob1.txt": columns("I-PER I-PER O I-LOC O"),
    "iob2.tsv": columns("B-PER I-PER O B-LOC O", "\t"),
    "bioes.conll": columns("B-PER E-PER O S-LOC O", "   "),
    "bilou.conll": columns("B-PER L-PER O U-LOC O"),
    "conll03.train": "-DOCSTART- -X- O O\n\n"
    + "Ana NNP I-NP I-PER\nLima NNP I-NP I-PER\nleft VBD I-VP O\nOslo NNP I-NP I-LOC\n. . O O\n",
    "uner.iob2": f"# newdoc id = d\n# text = {TEXT}\n"
    + "1\tAna\tB-PER\t-\n2\tLima\tI-PER\t-\n3\tleft\tO\t-\n4\tOslo\tB-LOC\t-\n5\t.\tO\t-\n",
    "tags.json": lines({"tokens": WORDS, "ner_tags": ["B-PER", "I-PER", "O", "B-LOC", "O"]}),
    "doccano.jsonl": lines({"id": 1, "text": TEXT, "label": [[0, 8, "PER"], [14, 18, "LOC"]]}),
    "label-studio-min.json": json.dumps([{"text": TEXT, "tag": [each["value"] for each in REGIONS]}]),
}
WITH_RELATIONS = {
    "own.jsonl": lines(
        {"text": TEXT, "entities": [ANA | {"type": "PER"}, OSLO | {"type": "LOC"}], "relations": SPERT["relations"]}
    ),
    "spert.json": json.dumps([SPERT]),
    "spert-indented.json": json.dumps([SPERT], indent=2),
    "dygie.json": lines(
        {"sentences": [WORDS[:3], WORDS[3:]], "ner": [[[0, 1, "PER"]], [[3, 3, "LOC"]]]}
        | {"relations": [[[0, 1, 3, 3, "Left"]], []]}
    ),
    "crossre.json": lines(
        {"sentence": WORDS, "ner": [[0, 1, "PER"], [3, 3, "LOC"]], "relations": [[0, 1, 3, 3, "Left", "", False]]}
    ),
    "doccano-relations.jsonl": lines(
        {
            "text": TEXT,
            "entities": [
                {"id": 31, "start_offset": 0, "end_offset": 8, "label": "PER"},
                {"id": 30, "start_offset": 14, "end_offset": 18, "label": "LOC"},
            ],
            "relations": [{"id": 0, "from_id": 31, "to_id": 30, "type": "Left"}],
        }
    ),
    "prodigy.jsonl": lines(
        {
            "text": TEXT,
            "tokens": [{"text": "Ana", "start": 0, "end": 3, "id": 0}],
            "spans": [ANA | {"label": "PER"}, OSLO | {"label": "LOC"}],
            "relations": [{"head": 1, "child": 3, "head_span": ANA, "child_span": OSLO, "label": "Left"}],
            "answer": "accept",
        }
    ),
    "label-studio.json": json.dumps([task({"result": [LINK, *REGIONS]})]),
    "brat.ann": BRAT,
}
WITH_CLUSTERS = {
    "ontonotes.v4_gold_conll": "#begin document (bc/x); part 001\n"
    "bc/x 1 0 Ana   NNP (S(NP* - - - Bo (PERSON* (ARG0* (4\n"
    "bc/x 1 1 Lima  NNP *)     - - - Bo *)       *)     4)\n"
    "bc/x 1 2 left  VBD (VP*)  - - - Bo *        (V*)   -\n"
    "bc/x 1 3 .     .   *)     - - - Bo *        *      -\n\n"
    "bc/x 1 0 She   PRP (S*    - - - Cy *        (4)\n"
    "bc/x 1 1 waved VBD *)     - - - Cy *        -\n\n"
    "#end document\n",
    "gum.conll": "# begin document \n0\tAna\t(p-1\n1\tLima\tp-1)\n2\tleft\t_\n3\t.\t\n4\tShe\t(p-1)\n5\twaved\t_\n"
    "# end document\n",
    "e2e.jsonlines": lines(
        {"doc_key": "d", "sentences": [["Ana", "Lima", "left", "."], ["She", "waved"]], "clusters": [[[0, 1], [4, 4]]]}
        | {"speakers": [["Bo"] * 4, ["Cy"] * 2]}
    ),
    "corefud.conllu": "# newdoc id = d\n# speaker = Bo\n"
    + conllu_row(1, "Ana", "Entity=(e1-person-2")
    + conllu_row(2, "Lima", "Entity=e1)|SpaceAfter=No")
    + conllu_row("3-4", "left.")
    + conllu_row(3, "left")
    + conllu_row(4, ".")
    + "\n# speaker = Cy\n"
    + conllu_row(1, "She", "Entity=(e1-person-1)")
    + conllu_row("1.1", "then")
    + conllu_row(2, "waved"),
}
SAMPLES = WITH_ENTITIES | WITH_RELATIONS | WITH_CLUSTERS


def entities(document):
    return [(document.text_of(entity), entity.type) for entity in document.entities]


def relations(document):
    texts = [document.text_of(entity) for entity in document.entities]
    return [(texts[link.head], link.type, texts[link.tail]) for link in document.relations]


def clusters(document):
    return [[document.text_of(mention) for mention in cluster] for cluster in document.clusters]


def assert_is_the_sample(documents, name, has_relations):
    (document,) = documents
    assert (document.text, entities(document)) == (TEXT, ENTITIES)
    assert relations(document) == (RELATIONS if has_relations else [])
    assert name in document.source


VARIATIONS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n \t\n\n") + "\n\t\n",
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no final newline": lambda text: text.rstrip("\n"),
}
