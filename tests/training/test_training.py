from dataclasses import replace

import pytest
import torch
from tiny import DOCUMENTS, QUICK, TEXTS, labelled, structure
from transformers import TrainingArguments

from asp_hf import ASPTrainer, DataError, Span, fit_draft_head, load, load_adapters, predict, prepare_model, train
from asp_hf.modeling.adapters import DOWN, UP
from asp_hf.training.ranks import change_rank
from asp_hf.training.sampler import LengthSampler


def weights(model):
    return {name: tensor.clone() for name, tensor in model.state_dict().items()}


@pytest.fixture(scope="module")
def adapter(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    train(backbone, DOCUMENTS["ere"], output=folder, lora=True, max_steps=40, save_strategy="no", **QUICK)
    return folder


@pytest.mark.parametrize(("task", "metric"), [("ner", "entity_f1"), ("ere", "relation_f1"), ("coref", "conll_f1")])
def test_a_tiny_model_overfits_including_links_across_windows(backbone, tmp_path, task, metric):
    documents = DOCUMENTS[task]
    settings = {"window": 8, "max_steps": 50, "eval_steps": 50, **QUICK}
    scores = train(backbone, documents, documents, output=tmp_path, **settings)
    model, processor = load(tmp_path)
    assert scores[metric] == 1
    assert len(processor(documents[1])["gaps"]) > 1
    assert list(map(structure, predict(model, processor, documents))) == list(map(structure, documents))


def test_a_possessive_that_the_data_keeps_is_learnt_and_found(backbone, tmp_path):
    text = "Gatsby's windows shone."
    assert prepare_model(backbone, [labelled(text, [("Gatsby", "ORG")])])[1].trim_possessives
    train(backbone, [labelled(text, [("Gatsby's", "ORG")])], output=tmp_path, max_steps=30, **QUICK)
    for settings, name in [({}, "Gatsby's"), ({"trim_possessives": True}, "Gatsby")]:
        (found,) = predict(*load(tmp_path, **settings), [text])
        assert list(map(found.text_of, found.entities)) == [name]


@pytest.mark.parametrize("task", ["ere", "coref"])
def test_gradient_accumulation_equals_one_large_batch(backbone, tmp_path, task):
    def trained(batch, accumulation):
        torch.manual_seed(0)
        model, processor = prepare_model(backbone, DOCUMENTS[task])
        before = weights(model)
        sizes = {"per_device_train_batch_size": batch, "gradient_accumulation_steps": accumulation}
        arguments = TrainingArguments(tmp_path, optim="sgd", learning_rate=0.1, max_grad_norm=0, max_steps=2, **sizes)
        data = DOCUMENTS[task] * 4
        ASPTrainer(model, arguments, train_dataset=data, processing_class=processor, head_learning_rate=0.1).train()
        assert not torch.allclose(before["heads.links.output.bias"], model.heads.links.output.bias, atol=1e-3)
        return weights(model)

    torch.testing.assert_close(trained(1, 4), trained(4, 1), atol=1e-5, rtol=0)


def test_backbone_and_heads_have_their_own_learning_rates(backbone, tmp_path):
    model, processor = prepare_model(backbone, DOCUMENTS["ner"])
    before, arguments = weights(model), TrainingArguments(tmp_path, learning_rate=0.0, max_steps=1)
    ASPTrainer(model, arguments, train_dataset=DOCUMENTS["ner"], processing_class=processor).train()
    assert {name.split(".")[0] for name, now in weights(model).items() if not torch.equal(now, before[name])} == {
        "heads"
    }


def test_a_relative_rate_follows_the_size_of_each_weight(backbone, tmp_path):
    model, processor = prepare_model(backbone, DOCUMENTS["ner"], lora=True)
    arguments = TrainingArguments(tmp_path, max_steps=1, adam_epsilon=1e-20)
    data = {"train_dataset": DOCUMENTS["ner"], "processing_class": processor}
    ASPTrainer(model, arguments, relative_learning_rate=0.1, **data).train()
    attention = model.backbone.encoder.block[0].layer[0].SelfAttention
    # Adam's first step moves each number by the learning rate, and `lora_B` starts at zero.
    moves = [layer.lora_B.default.weight.abs().max().item() for layer in (attention.q, attention.k)]
    assert moves == pytest.approx([0.1 * layer.weight.std().item() for layer in (attention.q, attention.k)], rel=0.01)
    assert moves[1] > 2 * moves[0]


def test_a_relative_rate_needs_an_adapter(backbone, tmp_path):
    with pytest.raises(ValueError, match="set `lora` too"):
        train(backbone, DOCUMENTS["ner"], output=tmp_path, relative_learning_rate=0.1)


@pytest.mark.parametrize("task", ["ner", "ere", "coref"])
def test_a_batch_without_labels_gives_every_weight_a_finite_gradient(backbone, task):
    model, processor = prepare_model(backbone, DOCUMENTS[task])
    loss = model(**processor.collate(processor.training_examples([labelled("It rained.")])[0])).loss
    loss.backward()
    assert loss.isfinite()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_a_long_document_is_windowed_with_nothing_skipped(backbone):
    document = labelled("Oslo won the cup. " * 1500)
    document.entities = [Span(18 * number, 18 * number + 4, "LOC") for number in range(1500)]
    _, processor = prepare_model(backbone, [document])
    examples, _ = processor.training_examples([document])
    assert max(example.length for example in examples) < processor.window + 5
    assert (processor.collate(examples)["labels"] == 2).sum() == 1500


def test_labels_that_break_the_constraints_are_refused(backbone):
    model, processor = prepare_model(backbone, DOCUMENTS["ner"], nested=False)
    with pytest.raises(ValueError, match="nested"):
        model(**processor.collate(processor.training_examples(DOCUMENTS["ner"])[0]))


@pytest.mark.parametrize("output", ["entities", "relations"])
def test_a_loss_weight_scales_its_output_alone(backbone, output):
    def loss(weight):
        torch.manual_seed(0)
        model, processor = prepare_model(backbone, DOCUMENTS["ere"])
        model.config.loss_weights = {output: weight}
        loss = model(**processor.collate(processor.training_examples(DOCUMENTS["ere"], 4)[0])).loss
        loss.backward()
        return loss.item(), model.heads.links.output.weight.grad

    (none, no_links), (one, links), (three, _) = map(loss, (0, 1, 3))
    assert three - none == pytest.approx(3 * (one - none), rel=1e-4)
    assert one > none
    torch.testing.assert_close(no_links, links * (output == "entities"))


def test_weight_zero_removes_an_output_and_changes_the_metric(backbone, tmp_path):
    documents, settings = DOCUMENTS["ere"], {"max_steps": 30, "eval_steps": 30, **QUICK}
    scores = train(backbone, documents, documents, output=tmp_path, loss_weights={"entities": 0}, **settings)
    found = list(predict(*load(tmp_path), documents))
    assert scores["relation_boundary_f1"] == 1
    assert {span.type for document in found for span in document.entities} == {None}
    model, _ = prepare_model(backbone, documents, loss_weights={"relations": 0})
    assert not any("links" in name for name in model.state_dict())


def test_a_model_can_read_annotations(backbone, tmp_path):
    """The texts are the same, so only the annotations can tell the labels."""
    hinted = [
        replace(labelled("Jordan won.", [("Jordan", label)]), annotations=[Span(0, 6, f"upstream {label}")])
        for label in ("PER", "LOC")
    ]
    assert train(backbone, hinted, hinted, output=tmp_path, max_steps=30, eval_steps=30, **QUICK)["entity_f1"] == 1


def test_an_adapter_is_small_and_merges_to_the_same_model(adapter):
    merged, processor = load(adapter)
    (unmerged,) = load_adapters(adapter)
    batch = processor.collate(processor.training_examples(DOCUMENTS["ere"], 4)[0])
    assert (adapter / "model.safetensors").stat().st_size < 4 * merged.backbone.num_parameters() / 3
    assert merged.config.relation_labels == ["At", "In"]
    torch.testing.assert_close(merged(**batch).logits, unmerged(**batch).logits, atol=1e-3, rtol=1e-5)


@pytest.mark.parametrize("lora", [True, False])
def test_labels_that_stay_keep_their_weights(adapter, tmp_path, lora):
    old, _ = load(adapter)
    ships = [labelled("The Fram left Ana in Oslo.", [("Fram", "VESSEL"), ("Ana", "HUMAN")], [(1, 0, "Aboard")])]
    new, _ = prepare_model(adapter, ships, lora=lora, keep_labels=True, rename_labels={"PER": "HUMAN"})
    new.save_pretrained(tmp_path)
    new, _ = load(tmp_path)
    assert (new.config.entity_labels, new.config.relation_labels) == (
        ["LOC", "ORG", "HUMAN", "VESSEL"],
        ["At", "In", "Aboard"],
    )
    assert torch.equal(new.heads.brackets.types.weight[:3], old.heads.brackets.types.weight)
    assert torch.equal(new.heads.links.output.weight[:4], old.heads.links.output.weight)
    torch.testing.assert_close(new.backbone.state_dict(), old.backbone.state_dict())


@pytest.mark.parametrize("settings", [{"lora_rank": 40}, {"head_size": 200}, {"decoder_layers": 8}])
def test_going_on_with_more_room_starts_from_the_same_model(adapter, settings):
    old, processor = load(adapter)
    new, _ = prepare_model(adapter, DOCUMENTS["ere"], lora=True, **settings)
    batch = processor.collate(processor.training_examples(DOCUMENTS["ere"], 4)[0])
    torch.testing.assert_close(new(**batch).loss, old(**batch).loss, atol=1e-4, rtol=0)


def test_a_lower_rank_keeps_the_nearest_change():
    torch.manual_seed(0)
    up, down = torch.randn(20, 6), torch.randn(6, 30)
    lower = change_rank({"q" + UP: up, "q" + DOWN: down}, 2)
    left, sizes, right = torch.linalg.svd(up @ down)
    torch.testing.assert_close(
        lower["q" + UP] @ lower["q" + DOWN], left[:, :2] * sizes[:2] @ right[:2], atol=1e-4, rtol=0
    )


def test_labels_are_replaced_by_default(adapter):
    old, _ = load(adapter)
    new, _ = prepare_model(adapter, [labelled("Ana met Fram.", [("Ana", "PER"), ("Fram", "VESSEL")])])
    assert new.config.entity_labels == ["PER", "VESSEL"]
    assert torch.equal(new.heads.brackets.types.weight[0], old.heads.brackets.types.weight[2])


def test_adapters_of_different_labels_share_one_backbone(adapter, backbone, tmp_path):
    train(
        backbone,
        DOCUMENTS["coref"],
        output=tmp_path,
        lora=True,
        decoder_layers=1,
        max_steps=25,
        save_strategy="no",
        **QUICK,
    )
    models = load_adapters(adapter, tmp_path)
    first, second = (model.backbone.encoder.block[0].layer[0].SelfAttention.q.base_layer.weight for model in models)
    assert first is second
    for model, folder in zip(models, (adapter, tmp_path), strict=True):
        texts = DOCUMENTS[model.config.task]
        expected = list(predict(*load(folder), texts))
        assert list(predict(model, model.processor, texts)) == expected != [text.unlabelled() for text in texts]


def test_an_adapter_can_sit_on_a_whole_asp_model(adapter, tmp_path):
    load(adapter)[0].save_pretrained(tmp_path / "whole")
    prepare_model(tmp_path / "whole", DOCUMENTS["ere"], lora=True)[0].save_pretrained(tmp_path / "second")
    torch.testing.assert_close(load(tmp_path / "second")[0].state_dict(), load(adapter)[0].state_dict())


def test_a_fitted_draft_head_saves_passes_and_changes_no_result(adapter, tmp_path):
    model, processor = load(adapter)
    model.config.draft_head = False
    inputs = processor(TEXTS + DOCUMENTS["ere"])
    before = model.generate(**inputs)
    fit_draft_head(model, processor, TEXTS + DOCUMENTS["ere"])
    after = model.generate(**inputs)
    assert torch.equal(after.actions, before.actions)
    assert after.passes == len(inputs["gaps"]) < before.passes


def test_an_output_is_never_overwritten_unasked(adapter, backbone):
    with pytest.raises(DataError, match="not empty"):
        train(backbone, DOCUMENTS["ner"], output=adapter)
    with pytest.raises(DataError, match="no checkpoint"):
        train(backbone, DOCUMENTS["ner"], output=adapter, resume=True)


def test_batches_are_of_like_length_and_change_with_the_epoch():
    sampler = LengthSampler([index % 4 for index in range(42)], batch_size=5, seed=0)
    first = list(sampler)
    sampler.set_epoch(1)
    assert sorted(first) == list(range(42))
    assert list(sampler) != first
    assert all(len({index % 4 for index in first[start : start + 5]}) <= 2 for start in range(0, 42, 5))
