"""Tiny models, and documents for them."""

from functools import cache
from random import Random

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from asp_hf import ASPForStructuredPrediction, ASPProcessor, Document, Relation, Span
from asp_hf.modeling.model_settings import ModelSettings
from asp_hf.processing.processor_settings import ProcessorSettings
from asp_hf.training.settings import settings_of

LABELS = {
    "ner": {"entity_labels": ["A", "B", "C"]},
    "ere": {"entity_labels": ["A", "B", "C"], "relation_labels": ["R", "S"], "symmetric_relations": ["S"]},
    "coref": {},
}
TEXTS = [
    "Ana joined Oslo University in 1999. She didn't stay.",
    "Go.",
    "",
    "The ferry, which leaves Bergen at dawn, reaches Stavanger by noon. It is never late. Nobody minds.",
]
QUICK = {"disable_tqdm": True, "per_device_train_batch_size": 4, "learning_rate": 3e-3, "head_learning_rate": 3e-3}


@cache
def tokenizer():
    return AutoTokenizer.from_pretrained("google/flan-t5-small")


def tiny_backbone(kind="t5", **settings):
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_heads": 4, "num_layers": 2, "num_decoder_layers": 2}
    usual = {"vocab_size": 32128, "dropout_rate": 0.0, "feed_forward_proj": "gated-gelu"}
    return AutoModel.from_config(AutoConfig.for_model(kind, **sizes | usual | settings))


def tiny_processor(task, **settings):
    return ASPProcessor(tokenizer(), task, **LABELS[task] | settings)


def random_model(task, seed=0, kind="t5", **settings):
    """A model whose weights are large enough to give every kind of action and link, and its processor."""
    settings = {"head_size": 16, "reach": 4, "max_closes": 3} | LABELS[task] | settings
    model_settings, processor_settings = (settings_of(owner, settings) for owner in (ModelSettings, ProcessorSettings))
    model = ASPForStructuredPrediction.from_backbone(tiny_backbone(kind), task=task, **model_settings)
    torch.manual_seed(seed)
    with torch.no_grad():
        for name, parameter in model.heads.named_parameters():
            if "norm" not in name:
                parameter.normal_(std=1.5 * parameter.shape[-1] ** -0.5)
        (model.heads.entity_names if model.config.named_labels else model.heads.brackets.types).bias.sub_(2)
    model.processor = tiny_processor(task, **processor_settings)
    return model, model.processor


def named_model(seed=0, **settings):
    return random_model("ere", seed, named_labels=True, **{key: [] for key in LABELS["ere"]} | settings)


def random_document(seed, task):
    """Nested, crossing and doubly labelled spans, which may cut words and cross sentence ends."""
    random = Random(seed)
    text = " ".join(random.choices(["Oslo", "mill", "Brightmoor", "didn't", "São", "(x)", "It", "shut.", "上海"], k=60))
    starts = [offset for offset, letter in enumerate(text) if letter != " "]
    bounds = {(a, random.choice([b for b in starts if a <= b < a + 50]) + 1) for a in random.choices(starts, k=25)}
    if task == "coref":
        clusters = [[] for _ in range(8)]
        for start, end in sorted(bounds):
            random.choice(clusters).append(Span(start, end))
        return Document(text, clusters=[cluster for cluster in clusters if cluster])
    entities = [Span(*bound, label) for bound in sorted(bounds) for label in random.sample("ABC", random.randint(1, 2))]
    picks = range(len(entities))
    relations = [Relation(*random.sample(picks, 2), random.choice("RS")) for _ in range(20 * (task == "ere"))]
    return Document(text, entities=entities, relations=relations)


def structure(document, symmetric=("S",)):
    """What a document says, whatever the order of its lists."""

    def arguments(link):
        pair = document.entities[link.head], document.entities[link.tail]
        return frozenset(pair) if link.type in symmetric else pair

    return (
        set(document.entities),
        {(link.type, arguments(link)) for link in document.relations},
        {frozenset((span.start, span.end) for span in cluster) for cluster in document.clusters},
    )


def find(text, words, label=None, after=0):
    start = text.index(words, after)
    return Span(start, start + len(words), label)


def labelled(text, entities=(), relations=(), clusters=()):
    return Document(
        text,
        entities=[find(text, words, label) for words, label in entities],
        relations=[Relation(*relation) for relation in relations],
        clusters=[[find(text, words) for words in cluster] for cluster in clusters],
    )


_RELATED = [
    labelled(
        "Ana joined Oslo University.", [("Ana", "PER"), ("Oslo", "LOC"), ("Oslo University", "ORG")], [(0, 2, "At")]
    ),
    labelled(
        "Bo left the mill early. Rain fell on Leeds.",
        [("Bo", "PER"), ("Leeds", "LOC"), ("Leeds", "ORG")],
        [(0, 1, "In"), (0, 1, "At"), (2, 0, "At")],
    ),
    labelled("It rained."),
]
DOCUMENTS = {
    "ner": [Document(document.text, entities=document.entities) for document in _RELATED],
    "ere": _RELATED,
    "coref": [
        labelled("The old mill shut in May. Then it reopened.", clusters=[["The old mill", "it"], ["May"]]),
        labelled("Ana met her brother. He waved.", clusters=[["Ana", "her"], ["her brother", "He"]]),
    ],
}
