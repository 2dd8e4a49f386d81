"""Every way of decoding against the plain loop, and that loop against the teacher-forced pass."""

from itertools import pairwise, product

import pytest
import torch
from tiny import TEXTS, random_model, structure

from asp_hf import predict
from asp_hf.modeling.drafting import Draft, decode_drafted
from asp_hf.modeling.history import CLOSE, COPY, IGNORED, OPEN
from asp_hf.modeling.link_decoding import _clusters
from asp_hf.modeling.search import decode_beams, decode_stepwise

TASKS = ["ner", "ere", "coref"]
LONG = "The old mill by the river shut in May, and nobody came. " * 20


def encoded(model, processor, texts):
    inputs = processor(texts)
    return model.encode_rows(inputs, torch.arange(len(inputs["gaps"])))


def assert_same_trace(found, expected):
    closes = expected.actions == CLOSE
    assert closes.any()
    assert torch.equal(found.actions, expected.actions)
    assert torch.equal(found.choices[closes], expected.choices[closes])
    torch.testing.assert_close(found.probabilities, expected.probabilities, atol=1e-4, rtol=0)


def scores(document):
    return [item.score for item in (*document.entities, *document.relations, *document.mentions)]


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.mark.parametrize(("task", "seed"), product(TASKS, range(3)))
def test_random_weights_give_a_valid_structure(task, seed):
    model, processor = random_model(task, seed, window=16)
    documents = list(predict(model, processor, TEXTS))
    assert any(document.entities or document.clusters for document in documents)
    for document in documents:
        spans = document.entities + document.mentions
        assert len(set(spans)) == len(spans)
        assert len(set(document.relations)) == len(document.relations)
        assert all(document.text_of(span) == document.text_of(span).strip() != "" for span in spans)
        assert all(0 < score <= 1 for score in scores(document))


def test_a_model_that_always_wants_a_bracket_still_finishes():
    model, processor = random_model("ner")
    model.heads.brackets.types.bias += 200
    model.heads.brackets.open[2].bias += 100
    (document,) = predict(model, processor, ["Oslo won a cup"])
    assert len(set(document.entities)) == len(document.entities) == 4 * model.config.max_closes


def test_a_flat_model_gives_no_overlap():
    model, processor = random_model("ner", nested=False, reach=1, max_closes=1)
    model.heads.brackets.types.bias += 2
    (document,) = predict(model, processor, [LONG])
    assert len(document.entities) > 5
    assert all(left.end <= right.start for left, right in pairwise(document.entities))


def test_spans_keep_to_the_users_words():
    model, processor = random_model("ner")
    words = ["The", "well-known", "U.S.", "", "port", "of", "Saint-Denis", "\u200b", "didn't", "open", "(yet)"] * 3
    (document,) = predict(model, processor, [{"words": words}])
    assert document.text == " ".join(words)
    assert document.entities
    assert {span.start for span in document.entities} <= {word.start for word in document.words}
    assert {span.end for span in document.entities} <= {word.end for word in document.words}


@pytest.mark.parametrize(
    ("kind", "pointer_features"), [("t5", False), *product(["t5", "mt5", "umt5", "longt5"], [True])]
)
def test_the_cached_loop_scores_as_the_teacher_forced_pass(kind, pointer_features):
    model, processor = random_model("ner", kind=kind, pointer_features=pointer_features)
    inputs, source = processor(TEXTS), encoded(model, processor, TEXTS)
    trace, _ = decode_stepwise(model, source)
    closes, steps = trace.actions == CLOSE, trace.actions != IGNORED
    choices, types = trace.choices * closes, model.config.type_count
    model.config.draft_head = False
    output = model(**inputs, labels=trace.actions, pairings=choices // types, entity_types=choices % types, links=None)
    assert closes.any()
    assert torch.equal(output.logits.argmax(-1)[steps], trace.actions[steps])
    assert output.loss.item() == pytest.approx(-trace.probabilities[steps].log().mean().item(), abs=1e-4)
    assert_same_trace(decode_drafted(model, source)[0], trace)


@pytest.mark.parametrize("seed", range(4))
def test_any_draft_gives_the_greedy_result(seed):
    model, processor = random_model("ner", seed, nested=seed > 0)
    source = encoded(model, processor, TEXTS + [LONG] * (seed == 1))
    expected, _ = decode_stepwise(model, source)
    shape = source.gaps.shape
    for draft in (None, Draft(torch.randint(6, shape), torch.randint(2, shape)), Draft(*torch.zeros(2, *shape).long())):
        assert_same_trace(decode_drafted(model, source, draft)[0], expected)


def test_a_right_draft_takes_one_pass():
    model, processor = random_model("ner")
    source = encoded(model, processor, TEXTS[0])
    expected, steps = decode_stepwise(model, source)
    draft, gap = Draft(*torch.zeros(2, *source.gaps.shape).long()), int(source.copy_range[0, 0])
    for action in expected.actions[0].tolist():
        draft.closes[0, gap] += action == CLOSE
        draft.opens[0, gap] += action == OPEN
        gap += action == COPY
    assert decode_drafted(model, source, draft)[1] == 1 < steps


@pytest.mark.parametrize(("task", "options"), [*product(TASKS, [{}]), ("ere", {"num_beams": 3})])
def test_batched_equals_single(task, options):
    model, processor = random_model(task, window=16)
    singles = predict(model, processor, TEXTS, batch_size=1, **options)
    for batched, single in zip(predict(model, processor, TEXTS, **options), singles, strict=True):
        assert batched == single
        assert scores(batched) == pytest.approx(scores(single), abs=1e-4)


def test_one_beam_is_greedy():
    model, processor = random_model("ner")
    source = encoded(model, processor, TEXTS)
    assert_same_trace(decode_beams(model, source, 1)[0], decode_stepwise(model, source)[0])


def test_a_wide_beam_finds_the_likeliest_of_all_sequences():
    flat = {"entity_labels": ["A"], "nested": False, "reach": 1, "max_closes": 1, "draft_head": False}
    beats_greedy = []
    for seed in range(5):
        model, processor = random_model("ner", seed, **flat)
        model.heads.brackets.types.bias += 2
        inputs, source = processor("Go home now"), encoded(model, processor, "Go home now")

        def log_probability(actions, model=model, inputs=inputs):
            labels = torch.tensor([actions])
            try:
                return -model(
                    **inputs, labels=labels, pairings=0 * labels, entity_types=0 * labels, links=None
                ).loss * len(actions)
            except ValueError:
                return -torch.inf

        gaps = [[COPY], [OPEN, COPY], [CLOSE, COPY], [CLOSE, OPEN, COPY]]
        sequences = [a + b + c + d for a, b, c, d in product(gaps[:2], gaps, gaps, gaps[::2])]
        best = max(sequences, key=log_probability)
        assert decode_beams(model, source, 32)[0].actions[0].tolist() == best
        beats_greedy.append(decode_stepwise(model, source)[0].actions[0].tolist() != best)
    assert any(beats_greedy)


@pytest.mark.parametrize("task", TASKS)
def test_given_spans_take_one_pass_even_where_the_model_would_forbid_them(task):
    model, processor = random_model(task, nested=False, reach=1)
    spans = [{"start": 11, "end": 26}, {"start": 0, "end": 3}, {"start": 11, "end": 15}, {"start": 36, "end": 39}]
    inputs = processor([{"text": TEXTS[0], "entities": spans, "mentions": spans}])
    prediction = model.generate(**inputs)
    (document,) = processor.batch_decode(prediction, inputs)
    found = [{"start": span.start, "end": span.end} for span in document.entities + document.mentions]
    assert prediction.passes == len(inputs["gaps"])
    assert found == spans or (task == "coref" and sorted(found, key=str) == sorted(spans, key=str))
    assert all(span.type for span in document.entities)


def test_given_and_free_inputs_mix():
    model, processor = random_model("ere")
    inputs = [TEXTS[3], {"text": TEXTS[0], "entities": [{"start": 0, "end": 3}]}, {"text": TEXTS[0], "entities": []}]
    together = list(predict(model, processor, inputs))
    assert together == list(predict(model, processor, inputs, batch_size=1))
    assert [len(document.entities) for document in together[1:]] == [1, 0]


def test_a_distant_antecedent_stays_reachable():
    model, processor = random_model("coref", recent_candidates=2, retrieved_candidates=1)
    for parameter in (*model.heads.links.parameters(), *model.heads.mentions.parameters()):
        parameter.zero_()
    # Link exactly the mentions that are spelt alike.
    model.heads.links.likeness.weight[7::8] = model.heads.links.output.weight[:] = 1
    model.heads.links.output.bias[:] = -1
    names = ["Oslo", *(f"n{number}" for number in range(200)), "Oslo"]
    starts = [sum(len(name) + 1 for name in names[:index]) for index in range(len(names))]
    mentions = [{"start": start, "end": start + len(name)} for start, name in zip(starts, names, strict=True)]
    (document,) = predict(model, processor, [{"text": " ".join(names), "mentions": mentions}])
    assert [document.text_of(mention) for mention in document.clusters[0]] == ["Oslo", "Oslo"]


@pytest.mark.parametrize(("pool", "first", "probability"), [(False, 2, 0.35), (True, 0, 0.6)])
def test_two_likely_antecedents_of_one_cluster_outweigh_a_likelier_one_only_when_pooled(pool, first, probability):
    none, antecedents = [1, 0.1, 0.8, 0.05], [[0, 0, 0], [0.9, 0, 0], [0.1, 0.1, 0], [0.3, 0.3, 0.35]]
    scores = (torch.tensor(antecedents) / torch.tensor(none)[:, None]).log()
    links, probabilities = _clusters(torch.arange(3).expand(4, 3), scores, pool)
    assert links[:, 1].tolist() == [0, 0, 2, first]
    assert probabilities.tolist() == pytest.approx([1, 0.9, 0.8, probability])


@pytest.mark.parametrize("device", ["cuda", "mps"])
@pytest.mark.parametrize("task", TASKS)
def test_an_accelerator_agrees_with_the_cpu(device, task):
    if not getattr(torch, device).is_available():
        pytest.skip(f"there is no {device} device")
    model, processor = random_model(task)
    expected = list(map(structure, predict(model, processor, TEXTS)))
    assert list(map(structure, predict(model.to(device), processor, TEXTS))) == expected


@pytest.mark.parametrize("options", [{}, {"decoding": "stepwise"}, {"num_beams": 2}])
def test_an_overflow_is_an_error(options):
    model, processor = random_model("ner")
    model.backbone.decoder.final_layer_norm.weight[0] = torch.inf
    with pytest.raises(FloatingPointError, match="float16"):
        list(predict(model, processor, TEXTS, **options))
