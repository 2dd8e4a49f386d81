"""The layout of the package: who may import whom, what it depends on, and what importing it does."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import pytest
from corpora import ROOT

import asp_hf

# A room imports only from those on an earlier line. CONTRIBUTING.md has the same map.
FLOORS = [
    ["modeling", "processing"],
    ["formats", "metrics"],
    ["render"],
    ["checkpoints"],
    ["training"],
    ["graph", "study"],
    ["integrations"],
    ["serving"],
    ["cli"],
]
FLOOR_OF = {room: number for number, rooms in enumerate(FLOORS) for room in rooms}
FILES = [file for room in FLOOR_OF for file in (ROOT / "asp_hf" / room).glob("**/*.py")]
# The hooks that transformers documents for subclasses.
HOOKS = {"_init_weights", "_sanitize_parameters", "_forward"}


def imports(file):
    package = ".".join(file.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def python(code):
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run


def test_a_room_imports_only_from_the_rooms_below_it():
    for file in FILES:
        room = file.relative_to(ROOT).parts[1]
        for other in {name.split(".")[1] for name in imports(file) if name.startswith("asp_hf.")} - {room}:
            assert FLOOR_OF[other] < FLOOR_OF[room], f"{file} imports {other}"


def test_every_module_has_a_room():
    found = {path.name for path in (ROOT / "asp_hf").iterdir() if path.suffix == ".py" or [*path.glob("*.py")]}
    assert found == {*FLOOR_OF, "__init__.py", "__main__.py"}


def test_the_dependencies_are_what_is_imported():
    def names(requirements):
        return {re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-") for requirement in requirements}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for extra, each in project["optional-dependencies"].items() if extra != "dev"]
    modules = {name.partition(".")[0] for file in FILES for name in imports(file)} - sys.stdlib_module_names
    owners = packages_distributions()
    neighbours = {"langchain_neo4j", "llama_index", "presidio_analyzer"}  # Their extras are not part of `dev`.
    imported = names(owners[module][0] for module in modules - {"asp_hf"} - neighbours)
    assert imported - names(name for extra in extras for name in extra) == names(project["dependencies"])


def test_a_missing_extra_is_named_before_any_work(command, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, _, error = command("compare", "--train", "a", "--dev", "b", "--target", "c", "--output", tmp_path / "d")
    assert status == 1
    assert "asp-hf[compare]" in error


def test_shipped_code_neither_publishes_nor_uses_a_private_method_of_transformers():
    from torch.nn import Module
    from transformers import Pipeline, PreTrainedConfig, PreTrainedModel, ProcessorMixin

    owners = (Pipeline, PreTrainedConfig, PreTrainedModel, ProcessorMixin)
    methods = {name for owner in owners for name in dir(owner) if callable(getattr(owner, name, None))}
    private = {name for name in methods if re.match("_[a-z]", name)} - HOOKS - {*dir(Module)}
    for file in (*ROOT.glob("modeling/*.py"), *ROOT.glob("processing/*.py")):
        assert not private & {*re.findall(r"\w+", file.read_text(encoding="utf-8"))}, file
        hub = {name for name in imports(file) if name.startswith("huggingface_hub")}
        assert hub <= {"huggingface_hub.try_to_load_from_cache"}, file


def test_the_trainers_private_hooks_that_we_replace_still_exist():
    from transformers import Trainer

    hooks = ["_save", "_load_from_checkpoint", "_load_best_model", "_issue_warnings_after_load"]
    for name in (*hooks, "_push_from_checkpoint", "_get_train_sampler"):
        assert getattr(asp_hf.ASPTrainer, name) is not getattr(Trainer, name)


@pytest.mark.parametrize(
    "imports",
    [
        "import asp_hf, transformers",
        "import transformers, asp_hf",
        "import asp_hf, peft",
        "import asp_hf.modeling.configuration_asp",
        "import sys; sys.argv = ['asp-hf']; import asp_hf",
    ],
)
def test_the_pipelines_are_registered_in_any_order_of_imports(imports):
    python(f"{imports}\nfrom transformers.pipelines import check_task\ncheck_task('asp-ner')")


def test_reading_a_file_imports_no_torch():
    python("import sys, asp_hf.formats, asp_hf.metrics, asp_hf.render; assert 'torch' not in sys.modules")


def test_the_first_call_is_quiet():
    asp_hf.load("ner")  # The download may show its bars.
    run = python("from transformers import pipeline; import asp_hf; print(pipeline('asp-ner')('Oslo')[0]['word'])")
    assert (run.stdout, run.stderr) == ("Oslo\n", "")


def test_the_public_names_have_types(tmp_path):
    lines = [f"reveal_type(asp_hf.{name})" for name in asp_hf.__all__]
    program = "\n".join(["import asp_hf", *lines, "reveal_type(asp_hf.load('ner'))", "asp_hf.lod"])
    flags = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    checker = [sys.executable, "-m", "mypy", *flags, "--cache-dir", tmp_path, "-c", program]
    *revealed, loaded, typo, _ = subprocess.run(checker, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    assert len(revealed) == len(lines)
    assert [
        line for line in revealed if not re.search('Revealed type is "(def |Overload|(builtins.)?dict)', line)
    ] == []
    assert re.search(r"ASPForStructuredPrediction, [\w.]+ASPProcessor", loaded)
    assert "has no attribute" in typo
    assert all(hasattr(asp_hf, name) for name in asp_hf.__all__)
