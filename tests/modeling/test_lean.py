"""The lean passes of prediction against the backbone's own, and the products of lower precision against exact ones."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import torch
from tiny import TEXTS, labelled, random_model, tiny_backbone
from transformers import pipeline

from asp_hf import ASPForStructuredPrediction, load, predict
from asp_hf.modeling import lean
from asp_hf.modeling.backbone import StockStacks
from asp_hf.modeling.drafting import decode_drafted
from asp_hf.modeling.lean import LeanStacks
from asp_hf.modeling.products import InEightBits, choose_multiplier, exact, in_bfloat16

LONG = "The old mill by the river shut in May and nobody came " * 20  # Past the last bucket of the position bias.
NEWS = "Marta Olsen left Siemens in May, and moved from Munich to Oslo to work for the United Nations."


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def traced(model, inputs, stacks):
    return decode_drafted(model, model.encode_rows(inputs, torch.arange(len(inputs["gaps"])), stacks))[0]


def stacks_of(model):
    return model.lean_stacks.get(model.backbone, "exact")


@pytest.mark.parametrize("texts", [TEXTS[:1], [*TEXTS, LONG]])
@pytest.mark.parametrize(("kind", "feed_forward"), [("t5", "relu"), ("t5", "gated-gelu"), ("mt5", "gated-gelu")])
def test_the_lean_passes_give_the_stock_states(kind, feed_forward, texts):
    earlier, processor = random_model("ner", window=512)
    backbone = tiny_backbone(kind, feed_forward_proj=feed_forward)
    model = ASPForStructuredPrediction.from_backbone(backbone, **earlier.config.settings)
    model.heads, inputs = earlier.heads, processor(texts)
    assert isinstance(stacks_of(model), LeanStacks)
    ours, stock = (traced(model, inputs, stacks) for stacks in (stacks_of(model), StockStacks(backbone)))
    assert torch.equal(ours.actions, stock.actions)
    torch.testing.assert_close(ours.states[ours.actions >= 0], stock.states[stock.actions >= 0], atol=1e-4, rtol=0)


def test_what_the_lean_passes_would_skip_gets_the_stock_ones():
    assert isinstance(stacks_of(random_model("ner", kind="umt5")[0]), StockStacks)
    model, processor = random_model("ner")
    assert isinstance(stacks_of(model.train()), StockStacks)
    calls = []
    model.eval().backbone.encoder.block[0].register_forward_hook(lambda *_: calls.append(1))
    model.generate(**processor(TEXTS[0]))
    assert calls == [1]


@pytest.mark.filterwarnings("ignore:This torch cannot", "ignore:precision=")
@pytest.mark.parametrize(
    ("owner", "name", "precision"),
    [
        (torch.Tensor, "hypot_", "exact"),
        (torch.Tensor, "untyped_storage", "exact"),
        (torch.Tensor, "_version", "exact"),
        (torch.cpu, "get_capabilities", "fast"),
    ],
)
def test_a_torch_that_lacks_what_they_call_gets_the_stock_passes(monkeypatch, owner, name, precision):
    model, processor = random_model("ner")
    expected = list(predict(copy.deepcopy(model), processor, TEXTS))
    monkeypatch.setattr(owner, name, property(lambda _: object().gone))
    assert isinstance(model.lean_stacks.get(model.backbone, precision), StockStacks)
    assert list(predict(model, processor, TEXTS, precision=precision)) == expected


def test_threads_that_start_together_prepare_the_weights_once(monkeypatch):
    model, built = random_model("ner")[0], []

    def slowly(*arguments):
        built.append(Event().wait(0.05))
        return LeanStacks(*arguments)

    monkeypatch.setattr(lean, "LeanStacks", slowly)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(stacks_of, [model] * 4))
    assert len(built) == 1


def test_a_threshold_needs_no_float64_which_apples_gpus_lack():
    class WithoutFloat64(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **kwargs or {})
            assert getattr(result, "dtype", None) != torch.float64, function
            return result

    model, processor = random_model("ere")
    with WithoutFloat64():
        assert any(document.relations for document in predict(model, processor, TEXTS, threshold=0.01))


@pytest.mark.parametrize("precision", ["exact", "fast"])
def test_changed_weights_are_used(precision):
    model, processor = random_model("ner")
    inputs = processor(TEXTS)
    before = model.generate(**inputs, precision=precision).span_scores
    for weight in model.backbone.encoder.block[0].parameters():
        weight.mul_(1.5)
    after = model.generate(**inputs, precision=precision).span_scores
    assert not torch.equal(before, after)
    torch.testing.assert_close(after, copy.deepcopy(model).generate(**inputs, precision=precision).span_scores)


def test_an_update_by_a_fused_optimiser_is_used():
    model, processor = random_model("ner")
    inputs, optimizer = processor(TEXTS), torch.optim.AdamW(model.backbone.parameters(), lr=0.05, fused=True)
    batch = processor.collate(processor.training_examples([labelled("Oslo won.", [("Oslo", "A")])])[0])
    model.generate(**inputs)
    with torch.enable_grad():
        model(**batch).loss.backward()
    optimizer.step()
    torch.testing.assert_close(
        model.generate(**inputs).span_scores, copy.deepcopy(model).generate(**inputs).span_scores
    )


def test_a_model_that_has_predicted_can_be_saved_pickled_and_trained(tmp_path):
    model, processor = random_model("ner")
    with torch.inference_mode():
        expected = list(predict(model, processor, TEXTS))
    model.save_pretrained(tmp_path)
    assert list(predict(*load(tmp_path), TEXTS)) == expected
    assert list(predict(pickle.loads(pickle.dumps(model)), processor, TEXTS)) == expected
    with torch.enable_grad():
        model(**processor(TEXTS)).logits[..., 1].max().backward()
    assert model.backbone.encoder.block[0].layer[0].SelfAttention.k.weight.grad.any()


def test_predicting_holds_no_second_copy_of_a_weight():
    model, processor = load("ner")
    places = [weight.data_ptr() for weight in model.parameters()]
    model.generate(**processor(NEWS))
    assert [weight.data_ptr() for weight in model.parameters()] == places
    storages = {weight.untyped_storage().data_ptr(): weight.untyped_storage().nbytes() for weight in model.parameters()}
    assert sum(storages.values()) == sum(weight.nbytes for weight in model.parameters())


@pytest.mark.parametrize("multiplier", [exact, in_bfloat16, InEightBits])
def test_each_product_is_near_the_true_one_for_tokens_of_any_size(multiplier):
    if multiplier is InEightBits and not torch.cpu.get_capabilities().get("avx2"):
        pytest.skip("8-bit products need AVX2")
    torch.manual_seed(0)
    matrices, tokens = [torch.randn(24, 64) for _ in range(3)], torch.randn(5, 64) * torch.logspace(-2, 3, 5)[:, None]
    tokens[2], matrices[0][0] = 1, 1  # The sums that are likeliest to overflow.
    expected = tokens @ torch.cat(matrices).T
    found = multiplier(matrices, 6)(tokens).float().transpose(0, 1).flatten(1)
    assert ((found - expected).norm(dim=1) / expected.norm(dim=1)).max() < (1e-6 if multiplier is exact else 0.03)


@pytest.mark.parametrize(
    ("feature", "faster"), [("bf16", in_bfloat16), ("avx512_bf16", in_bfloat16), ("avx2", InEightBits)]
)
def test_fast_keeps_the_exact_products_where_torch_has_no_onednn(monkeypatch, feature, faster):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {feature: True})
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert choose_multiplier("fast", torch.ones(1)) is faster
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    with pytest.warns(UserWarning, match="no faster products"):
        assert choose_multiplier("fast", torch.ones(1)) is exact


@pytest.mark.parametrize("has_bfloat16", [False, True])
def test_fast_finds_the_same_plain_entities_with_other_scores(command, monkeypatch, has_bfloat16):
    features = {**torch.cpu.get_capabilities(), "avx512_bf16": has_bfloat16, "amx_bf16": False}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    find, texts = pipeline("asp-ner", precision="fast", device="cpu"), [NEWS, "Ana moved to Oslo."]
    fast, usual = find(texts), find(texts, precision="exact")
    assert fast != usual
    assert fast == [[entity | {"score": pytest.approx(entity["score"], abs=0.05)} for entity in e] for e in usual]
    assert str(find(NEWS)[0]["score"])[:8] in command("predict", "ner", "--text", NEWS, "--fast", "--device", "cpu")[1]


def test_an_unknown_precision_is_refused():
    with pytest.raises(ValueError, match="precision"):
        load("ner", precision="quick")
