"""The commands that run or train a model, the recipes and the examples."""

import json
import subprocess
import sys

import pytest
from corpora import ROOT
from tiny import DOCUMENTS, TEXTS, labelled, random_model

from asp_hf import Document, load, predict
from asp_hf.formats import read_documents, write_documents


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    random_model("ere", entity_labels=["LOC", "ORG", "PER"], relation_labels=["At", "In"], symmetric_relations=[])[
        0
    ].save_pretrained(folder)
    return folder


@pytest.fixture
def gold(tmp_path):
    write_documents(DOCUMENTS["ere"], tmp_path / "gold.jsonl")
    return tmp_path / "gold.jsonl"


def test_help_does_not_import_torch():
    code = "import sys; sys.argv = ['asp-hf', 'train', '--help']; sys.modules['torch'] = None; import asp_hf.__main__"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "--lora" in run.stdout


def test_predict_writes_json_lines_and_a_page(model, command, tmp_path):
    status, output, _ = command("predict", model, "--text", TEXTS[0], "--text", "", "--html", tmp_path / "page.html")
    documents = [Document.from_dict(json.loads(line)) for line in output.splitlines()]
    assert status == 0
    assert documents == list(predict(*load(model), [TEXTS[0], ""]))
    assert "<mark" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_evaluate_is_predict_then_score(model, gold, command, tmp_path):
    command("predict", model, gold, "--given-spans", "--output", tmp_path / "found.jsonl")
    scores = json.loads(command("evaluate", model, gold, "--given-spans", "--html", tmp_path / "page.html")[1])
    assert scores == json.loads(command("score", gold, tmp_path / "found.jsonl")[1])
    assert scores["entity_boundary_f1"] == 1


@pytest.mark.parametrize("verb", ["predict", "evaluate"])
def test_a_bad_file_is_reported_before_the_model_is_sought(verb, gold, command, tmp_path):
    gold.write_text(gold.read_text() + '{"text": "Oslo", "entities": [{"start": 0, "end": 9, "type": "LOC"}]}\n')
    status, output, error = command(verb, tmp_path / "no-model", gold, "--output", tmp_path / "found.jsonl")
    assert (status, output) == (1, "")
    assert "gold.jsonl, line 4" in error
    assert not (tmp_path / "found.jsonl").exists()


def test_evaluate_names_a_label_that_the_model_lacks(model, command, tmp_path):
    write_documents([labelled("The Fram sank.", [("Fram", "SHIP")])], tmp_path / "ships.jsonl")
    status, _, error = command("evaluate", model, tmp_path / "ships.jsonl")
    assert status == 1
    assert "ships.jsonl, line 1: the model lacks the label 'SHIP'" in error


def test_flags_override_a_recipe_and_a_recipe_its_base(backbone, gold, command, tmp_path):
    (tmp_path / "base.yaml").write_text(
        f"model: {backbone}\nhead_size: 8\nwindow: 30\nlearning_rate: 5e-5\nmax_steps: 9"
    )
    (tmp_path / "recipe.yaml").write_text(f"extends: base.yaml\nhead-size: 12\ntrain: {gold}\ndev: {gold}")
    output = tmp_path / "model"
    status, scores, _ = command("train", tmp_path / "recipe.yaml", "--output", output, "--window", 40, "--max-steps", 2)
    trained, processor = load(output)
    assert (status, trained.config.head_size, processor.window) == (0, 12, 40)
    assert "relation_f1" in json.loads(scores)
    assert json.loads((output / "run.json").read_text())["max_steps"] == 2


def test_a_finished_run_keeps_checkpoints_only_when_asked(backbone, gold, command, tmp_path):
    flags = ["train", "--model", backbone, "--lora", "--train", gold, "--dev", gold, "--eval-steps", 2, "--output"]
    _, scores, _ = command(*flags, tmp_path / "a", "--max-steps", 2)
    assert not list(tmp_path.glob("a/checkpoint-*"))
    assert command(*flags, tmp_path / "a", "--max-steps", 2, "--resume")[:2] == (0, scores)
    assert "has finished" in command(*flags, tmp_path / "a", "--max-steps", 4, "--resume")[2]
    command(*flags, tmp_path / "b", "--max-steps", 2, "--save-total-limit", 1)
    assert [path.name for path in tmp_path.glob("b/checkpoint-*")] == ["checkpoint-2"]


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [("epochs: 3", "no setting named epochs"), ("a: [", "not valid YAML"), ("extends: recipe.yaml", "extends itself")],
)
def test_a_bad_recipe_is_explained(recipe, cause, backbone, gold, command, tmp_path):
    (tmp_path / "recipe.yaml").write_text(recipe)
    status, _, error = command(
        "train", tmp_path / "recipe.yaml", "--model", backbone, "--train", gold, "--output", tmp_path / "model"
    )
    assert status == 1
    assert cause in error


SAMPLES = {
    "conll03": "-DOCSTART- -X- O O\n\nAna NNP I-NP I-PER\nleft VBD I-VP O\nOslo NNP I-NP I-LOC\n",
    "conll04": json.dumps(
        [
            {
                "tokens": ["Ana", "left", "Oslo"],
                "entities": [{"type": "Peop", "start": 0, "end": 1}, {"type": "Loc", "start": 2, "end": 3}],
                "relations": [{"type": "Live_In", "head": 0, "tail": 1}],
            }
        ]
    ),
    "ace05": json.dumps(
        {
            "doc_key": "d",
            "sentences": [["We", "met", "Ana"], ["ana", "has", "a", "son"]],
            "ner": [[[2, 2, "PER"]], [[3, 3, "PER"], [6, 6, "PER"]]],
            "relations": [[], [[3, 3, 6, 6, "PER-SOC"]]],
        }
    ),
    "ontonotes": "#begin document (d); part 000\nd 0 0 Ana NNP * - - - A * (1)\nd 0 1 left VBD * - - - A * -\n\n"
    "d 0 0 She PRP * - - - B * (1)\n\n#end document\n",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_papers_recipes_run(name, backbone, command, tmp_path):
    (tmp_path / name).write_text(SAMPLES[name])
    data = ["--train", tmp_path / name, "--dev", tmp_path / name, "--output", tmp_path / "model"]
    status, scores, error = command(
        "train", ROOT / f"hub_cards/paper/{name}.yaml", "--model", backbone, *data, "--max-steps", 2
    )
    assert status == 0, error
    assert json.loads(scores)
    assert not load(tmp_path / "model")[0].config.pointer_features


def test_truecasing_keeps_the_offsets(tmp_path, script):
    (tmp_path / "train.json").write_text(SAMPLES["ace05"].replace('"son"', '"ana"'))
    script("hub_cards/paper/truecase.py", tmp_path, tmp_path / "train.json")
    (document,) = read_documents(tmp_path / "train.jsonl")
    assert document.text == "We met Ana Ana has a Ana"
    assert list(map(document.text_of, document.entities)) == ["Ana"] * 3


def test_compare_runs_every_setup_and_resumes(backbone, command, tmp_path):
    documents = [
        labelled(f"{name} left Oslo.", [(name, "PER"), ("Oslo", "LOC")], [(0, 1, "In")]) for name in ("Ana", "Bo")
    ]
    write_documents(documents, tmp_path / "data.jsonl")
    data = ["--train", tmp_path / "data.jsonl", "--dev", tmp_path / "data.jsonl", "--output", tmp_path / "study"]
    arguments = [
        "compare",
        "--model",
        backbone,
        *data,
        "--target",
        "relations",
        "--folds",
        2,
        "--max-steps",
        2,
        "--eval-steps",
        2,
    ]
    status, output, error = command(*arguments)
    assert status == 0, error
    assert len(json.loads(output)["setups"]) == 6
    runs = {folder.parent.name: load(folder)[0].config for folder in tmp_path.glob("study/runs/*/model")}
    assert (runs["relations-only"].entity_labels, runs["entities-only"].relation_labels) == ([], [])
    assert runs["relations-from-gold-entities"].annotation_labels == ["LOC", "PER"]
    assert runs["relations-lambda-0.75"].loss_weights == pytest.approx({"relations": 1, "entities": 1 / 3})
    written = {file: file.stat().st_mtime_ns for file in tmp_path.glob("study/runs/**/*")}
    assert command(*arguments)[1] == output
    assert written == {file: file.stat().st_mtime_ns for file in written}


def test_the_pipelines_example(script):
    output = script("examples/pipelines.py")
    assert all(line in output for line in ("PER: Marta Olsen", "Work_For: Marta Olsen -> Siemens", "Marta Olsen = She"))


def test_the_remote_code_example(model, script):
    output = script("examples/remote_code.py", model, TEXTS[0])
    assert [Document.from_dict(json.loads(output))] == list(predict(*load(model), TEXTS[:1]))


def test_the_lora_example(tmp_path, script):
    write_documents([labelled("The Fram sank.", [("Fram", "SHIP")])], tmp_path / "ships.jsonl")
    script("examples/lora_new_labels.py", "ner", *[tmp_path / "ships.jsonl"] * 2, tmp_path / "ships")
    (document,) = predict(*load(tmp_path / "ships"), ["The Fram sank."])
    assert [(document.text_of(span), span.type) for span in document.entities] == [("Fram", "SHIP")]
