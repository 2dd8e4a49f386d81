"""What users of any `Trainer` expect of `ASPTrainer`; resuming; and what a model takes over from an earlier one."""

import math
from dataclasses import replace

import pytest
import torch
from tiny import DOCUMENTS, QUICK, TEXTS, labelled, random_model
from transformers import TrainingArguments

from asp_hf import ASPProcessor, ASPTrainer, DataError, Document, load, predict, prepare_model, train
from asp_hf.cli.recipes import read_recipe
from asp_hf.training.settings import SETTINGS

DATA = DOCUMENTS["ner"]


@pytest.fixture
def trainer(backbone, tmp_path):
    def make(arguments=None, **keywords):
        model = None if "model_init" in keywords else prepare_model(backbone, DATA, lora=True)[0]
        usual = {"max_steps": 4, "learning_rate": 3e-3, "disable_tqdm": True, "use_cpu": True}
        return ASPTrainer(
            model, TrainingArguments(tmp_path, **usual | (arguments or {})), train_dataset=DATA, **keywords
        )

    return make


def test_compute_metrics_gets_documents(trainer):
    def compute_metrics(output):
        return {"characters": sum(len(d.text) for d in output.predictions), "gold": len(output.label_ids[0].entities)}

    metrics = trainer(compute_metrics=compute_metrics).evaluate(DATA)
    assert (metrics["eval_characters"], metrics["eval_gold"]) == (sum(len(d.text) for d in DATA), 3)


def test_predict_gives_documents_and_scores_them_if_they_have_labels(trainer):
    made = trainer()
    made.train()
    output = made.predict(DATA)
    assert output.predictions == list(predict(made.model, made.model.processor, DATA))
    assert output.label_ids == DATA
    assert output.metrics["test_entity_f1"] == made.evaluate(DATA)["eval_entity_f1"]
    assert made.predict([Document("Oslo won.")])[1:] == (None, {})


def test_each_dev_set_of_a_dict_is_scored_under_its_name(trainer):
    choice = {"eval_strategy": "steps", "eval_steps": 2, "save_steps": 2, "load_best_model_at_end": True}
    made = trainer(choice | {"metric_for_best_model": "b_loss"}, eval_dataset={"a": DATA[:1], "b": DATA[1:]})
    made.train()
    metrics = made.evaluate()
    assert metrics["eval_a_loss"] == made.evaluate(DATA[:1])["eval_loss"] != metrics["eval_b_loss"]
    assert made.state.best_metric == pytest.approx(metrics["eval_b_loss"])


def test_the_dev_loss_is_the_models_and_picks_the_best_adapter(trainer):
    choice = {"eval_strategy": "steps", "eval_steps": 1, "save_steps": 1, "load_best_model_at_end": True}
    made = trainer(choice | {"greater_is_better": True, "lr_scheduler_type": "reduce_lr_on_plateau"}, eval_dataset=DATA)
    made.train()
    losses = [entry["eval_loss"] for entry in made.state.log_history if "eval_loss" in entry]
    processor = made.model.processor
    loss = made.model(**processor.collate(processor.training_examples(DATA)[0])).loss
    assert loss.item() == pytest.approx(
        losses[0], rel=1e-4
    )  # The "best" is here the worst, so that it is not the last.
    assert losses[0] > losses[-1]


def test_gold_that_the_model_cannot_express_is_left_out_of_the_loss_aloud(trainer, caplog):
    made = trainer()
    strange = labelled("Fram sank.", [("Fram", "SHIP")])
    crowded = labelled("Oslo", [("Oslo", label) for label in ("PER", "LOC", "ORG")])
    assert made.evaluate([*DATA, strange, crowded])["eval_loss"] == pytest.approx(made.evaluate(DATA)["eval_loss"])
    assert "leaves out 2 examples" in caplog.text
    assert math.isnan(made.evaluate([strange])["eval_loss"])


def test_model_init_starts_each_run_afresh(trainer, backbone):
    made = trainer(model_init=lambda: prepare_model(backbone, DATA, lora=True)[0], relative_learning_rate=0.1)
    untrained = made.evaluate(DATA)["eval_loss"]
    first, second = (made.train() and made.evaluate(DATA)["eval_loss"] for _ in range(2))
    assert first == second < untrained


def test_a_collator_of_ones_own_makes_the_batches(trainer):
    sizes = []
    made = trainer(data_collator=lambda examples: sizes.append(len(examples)) or made.model.processor.collate(examples))
    made.train()
    assert sizes == [len(DATA)] * 4


@pytest.mark.parametrize("name", ["label_smoothing_factor", "compute_loss_func", "preprocess_logits_for_metrics"])
def test_what_cannot_work_says_so_at_once(trainer, name):
    with pytest.raises(ValueError, match=name):
        trainer({name: 0.1}) if name == "label_smoothing_factor" else trainer(**{name: print})


@pytest.mark.parametrize("task", ["ner", "ere", "coref"])
def test_the_processors_output_gives_logits(task):
    model, processor = random_model(task)
    inputs = processor(TEXTS)
    output, actions = model(**inputs), model.generate(**inputs).actions
    assert output.loss is None
    assert torch.equal(output.logits.argmax(-1)[actions >= 0], actions[actions >= 0])
    assert model(**processor("")).logits.numel() == 0


def test_training_data_is_encoded_once(backbone, tmp_path, monkeypatch):
    encoded, encode = [], ASPProcessor.encode_gold
    monkeypatch.setattr(ASPProcessor, "encode_gold", lambda self, document: encoded.append(1) or encode(self, document))
    train(backbone, DATA, output=tmp_path, max_steps=1, **QUICK)
    assert len(encoded) == len(DATA)


@pytest.fixture
def run(backbone, tmp_path):
    """A run that was stopped after its last checkpoint, and before it saved its model."""
    settings = {"max_steps": 3, "lr_scheduler_type": "constant", "save_steps": 3, "save_total_limit": 1, **QUICK}
    settings["per_device_train_batch_size"] = math.ceil(len(DATA) / 2)  # So the run ends in the middle of an epoch.
    train(backbone, DATA, output=tmp_path, **settings)
    (tmp_path / "config.json").unlink()
    return lambda data=DATA, **more: train(backbone, data, output=tmp_path, resume=True, **settings | more)


def renamed(documents, old, new):
    return [replace(d, entities=[replace(s, type=new) if s.type == old else s for s in d.entities]) for d in documents]


def test_resuming_after_the_last_step_trains_no_more(run, tmp_path):
    run()
    assert [folder.name for folder in tmp_path.glob("checkpoint-*")] == ["checkpoint-3"]
    torch.testing.assert_close(load(tmp_path)[0].state_dict(), load(tmp_path / "checkpoint-3")[0].state_dict())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": renamed(DATA, "LOC", "ZONE")}, "`entity_labels` has changed"),
        ({"data": renamed(DATA, "PER", "ORG")}, "`entity_labels` has changed"),
        ({"data": [*DATA, labelled("Nobody came.")]}, "train data has changed"),
        ({"window": 30}, "`window` has changed"),
        ({"learning_rate": 0.1}, "`learning_rate` has changed"),
        ({"replay": 0}, "`replay` has changed from 0.5 to 0"),
    ],
)
def test_resuming_refuses_a_change(run, change, cause):
    with pytest.raises(DataError, match=cause):
        run(**change)


def test_a_finished_run_is_not_taken_for_one_on_other_data(backbone, tmp_path):
    train(backbone, DATA, output=tmp_path, max_steps=1, **QUICK)
    with pytest.raises(DataError, match="train data has changed"):
        train(backbone, DATA[:2], output=tmp_path, max_steps=1, resume=True, **QUICK)
    with pytest.raises(DataError, match="`lora_rank` has changed"):
        train(backbone, DATA, output=tmp_path, max_steps=1, resume=True, lora_rank=4, **QUICK)


@pytest.mark.parametrize("file", ["optimizer.pt", "model.safetensors"])
def test_resuming_names_a_truncated_file(run, tmp_path, file):
    path = tmp_path / "checkpoint-3" / file
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ValueError, match=f"{file} is damaged"):
        run()


def test_singletons_that_the_new_data_marks_are_reported(tmp_path):
    random_model("coref", schemes=["a", "b"], hide_singletons=["a", "b"])[0].save_pretrained(tmp_path)
    with_singleton, without = DOCUMENTS["coref"]
    assert prepare_model(tmp_path, [with_singleton])[1].hide_singletons == ["b"]
    assert prepare_model(tmp_path, [without])[1].hide_singletons == ["a", "b"]


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        (
            "coref",
            {"recent_candidates": 7, "retrieved_candidates": 5, "retrieval_reach": 99, "pool_antecedents": False},
        ),
        ("ere", {"recent_candidates": 99, "passage_reach": 3, "self_relations": True}),
    ],
)
def test_how_links_are_sought_is_inherited(tmp_path, task, settings):
    random_model(task, **settings)[0].save_pretrained(tmp_path)
    assert prepare_model(tmp_path, DOCUMENTS[task])[0].config.settings.items() >= settings.items()


def test_every_setting_is_a_flag(command, capsys):
    with pytest.raises(SystemExit):
        command("train", "--help")
    flags = capsys.readouterr().out.replace(",", " ").split()
    assert {f"--{name.replace('_', '-')}" for name in SETTINGS} <= {*flags}


def test_a_recipes_values_are_read_as_they_are_declared(tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("output: 2024\nsymmetric_relations: [NO, 010]\ndropout: 1e-1\nwindow: '64'\nnames: {1: 2}\n")
    expected = {"output": "2024", "symmetric_relations": ["NO", "010"], "dropout": 0.1, "window": 64}
    assert read_recipe(recipe) == expected | {"names": {"1": "2"}}
    recipe.write_text("window: wide\n")
    with pytest.raises(DataError, match=r"recipe\.yaml: `window` cannot be 'wide'"):
        read_recipe(recipe)


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(8))


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("output:", "give --output"),
        ("output: [a]", "`output` cannot be"),
        ("a: " + "[" * 600, "nested too deeply"),
        (ALIASES, "may hold 100,000 values"),
    ],
    ids=range(4),
)
def test_a_faulty_recipe_gets_an_error_of_one_line(command, tmp_path, recipe, cause):
    (tmp_path / "recipe.yaml").write_text(recipe)
    status, _, error = command("train", tmp_path / "recipe.yaml", "--train", "a.jsonl")
    assert (status, error.count("\n")) == (1, 1)
    assert cause in error
