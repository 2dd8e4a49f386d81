"""Write a token classifier's entities for a labelled file, so that `asp-hf score` can set it beside our models.

    python benchmarks/tagger.py data/conll03/eng.testb tagger.jsonl && asp-hf score data/conll03/eng.testb tagger.jsonl

It reads one sentence at a time, as it was trained to, and each word takes the tag of its first piece.
"""

import argparse
from collections import defaultdict
from dataclasses import replace

from transformers import pipeline

from asp_hf import Span
from asp_hf.formats import read_documents, write_documents

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("gold")
parser.add_argument("output")
parser.add_argument("--model", default="dslim/bert-base-NER")
parser.add_argument("--labels", nargs="+", help="keep only the entities with these labels")
arguments = parser.parse_args()

documents = list(read_documents(arguments.gold))
sentences = [(n, s) for n, document in enumerate(documents) for s in document.sentences]
sentences.sort(key=lambda item: item[1].end - item[1].start)
tagger = pipeline("ner", model=arguments.model)
tags: dict[int, dict[int, str]] = defaultdict(dict)  # For each document, the tag of the piece at each offset.
results = tagger([documents[number].text_of(sentence) for number, sentence in sentences], batch_size=16)
for (number, sentence), pieces in zip(sentences, results, strict=True):
    tags[number] |= {sentence.start + piece["start"]: piece["entity"] for piece in pieces}

for number, document in enumerate(documents):
    entities: list[Span] = []
    sentence_starts, previous = {sentence.start for sentence in document.sentences}, ""
    for word in document.words:
        position, _, label = tags[number].get(word.start, "O").partition("-")
        if position == "I" and label == previous and word.start not in sentence_starts:
            entities[-1] = replace(entities[-1], end=word.end)
        elif label:
            entities.append(Span(word.start, word.end, label))
        previous = label
    document.entities = [span for span in entities if not arguments.labels or span.type in arguments.labels]
write_documents(documents, arguments.output)
