"""Two CPU ranks over loopback against one process, and runs that are killed."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from corpora import ROOT
from tiny import DOCUMENTS, TEXTS, labelled, random_model

from asp_hf import Document, load, predict
from asp_hf.formats import read_documents, write_documents
from asp_hf.metrics import score

LAUNCH = ROOT / "examples" / "launch"
# Plain gradient descent, because Adam would hide a gradient that is wrong by a factor.
TRAINING = "--optim sgd --learning-rate 0.05 --head-learning-rate 0.05 --max-grad-norm 0 --max-steps 4 --eval-steps 2"
KILLED_WHILE_SAVING = """
import os, signal, sys
from transformers import Trainer
from asp_hf.cli import main

save = Trainer._save_rng_state
def save_or_die(trainer, folder):
    if trainer.state.global_step == 8:
        open(os.path.join(folder, "trainer_state.json"), "w").write('{"global_st')
        os.kill(os.getpid(), signal.SIGKILL)
    save(trainer, folder)

Trainer._save_rng_state = save_or_die
main(sys.argv[1:])
"""


def launch(*arguments, program=("-m", "asp_hf")):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # DeepSpeed looks for ninja.
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": "", "PATH": path}
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", LAUNCH / "ddp.yaml"]
    command = [*launcher, "--main_process_port", port, *program, *arguments]
    run = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stderr[-6000:]
    return run.stdout


@pytest.fixture
def training(backbone, tmp_path):
    """Four examples, two of them without an entity, so that some rank often has none."""
    write_documents([*DOCUMENTS["ere"], labelled("Nobody came.")], tmp_path / "data.jsonl")
    return ["train", "--model", backbone, "--train", tmp_path / "data.jsonl", "--dev", tmp_path / "data.jsonl"]


@pytest.mark.parametrize(
    ("stage", "tuning"),
    [
        (None, "--lora"),
        pytest.param(2, "--no-lora", marks=pytest.mark.slow),
        pytest.param(3, "--no-lora", marks=pytest.mark.slow),
        pytest.param(3, "--lora", marks=pytest.mark.slow),
    ],
)
def test_two_ranks_train_as_one_process(training, tmp_path, command, stage, tuning):
    options = [*training, tuning, *TRAINING.split(), "--per-device-train-batch-size"]
    if stage:
        pytest.importorskip("deepspeed")
    engine = ["--deepspeed", LAUNCH / f"zero{stage}.json"] if stage else []
    output = launch(*options, 1, "--activation-checkpointing", "--output", tmp_path / "two", *engine)
    _, expected, _ = command(*options, 2, "--output", tmp_path / "one")
    assert json.loads(output) == json.loads(expected)
    torch.testing.assert_close(*(load(tmp_path / name)[0].state_dict() for name in ("two", "one")), atol=1e-5, rtol=0)


@pytest.mark.slow
def test_zero_3_trains_in_bfloat16(training, tmp_path):
    pytest.importorskip("deepspeed")
    launch(*training, *TRAINING.split(), "--bf16", "--deepspeed", LAUNCH / "zero3.json", "--output", tmp_path / "model")
    assert all(parameter.isfinite().all() for parameter in load(tmp_path / "model")[0].parameters())


@pytest.mark.parametrize("engine", [[], pytest.param(["--deepspeed", LAUNCH / "zero3.json"], marks=pytest.mark.slow)])
def test_the_example_for_several_devices(backbone, tmp_path, engine):
    if engine:
        pytest.importorskip("deepspeed")
    documents, data = DOCUMENTS["ner"][:2], tmp_path / "data.jsonl"
    write_documents(documents, data)
    flags = ["--use_cpu", "--max_steps", 60, "--learning_rate", 3e-3, "--per_device_train_batch_size", 1, *engine]
    output = launch(backbone, data, data, tmp_path / "model", *flags, program=[ROOT / "examples/several_devices.py"])
    found = predict(*load(tmp_path / "model"), documents)
    assert json.loads(output.splitlines()[-1])["eval_entity_f1"] == score(documents, found)["entity_f1"] > 0


def test_two_ranks_predict_each_document_once_in_order(tmp_path):
    model, processor = random_model("ner")
    model.save_pretrained(tmp_path / "model")
    documents = [Document(TEXTS[number % 4], id=str(number)) for number in range(7)]
    write_documents(documents, tmp_path / "texts.jsonl")
    launch("predict", tmp_path / "model", tmp_path / "texts.jsonl", "--output", tmp_path / "found.jsonl")
    assert list(read_documents(tmp_path / "found.jsonl")) == list(predict(model, processor, documents))


def test_a_run_killed_during_a_save_resumes_to_the_same_weights(training, tmp_path, command):
    schedule = "--lora --dropout 0.1 --max-steps 11 --eval-strategy no --save-steps 1 --per-device-train-batch-size 1"
    options = list(map(str, [*training, *schedule.split(), "--output"]))
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_SAVING, *options, tmp_path / "cut"], capture_output=True
    )
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert command(*options, tmp_path / "cut")[0] == 1
    for _ in range(2):  # The second time, as if it had been killed after its last checkpoint.
        assert command(*options, tmp_path / "cut", "--resume")[0] == 0
    assert command(*options, tmp_path / "whole")[0] == 0
    torch.testing.assert_close(*(load(tmp_path / name)[0].state_dict() for name in ("cut", "whole")), atol=1e-6, rtol=0)
