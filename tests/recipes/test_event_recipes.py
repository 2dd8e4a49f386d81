"""The recipes for events run, here on a tiny backbone and one made-up sentence."""

import pytest
from corpora import ROOT

from asp_hf import Document, load
from asp_hf.cli.recipes import read_recipe
from asp_hf.formats import write_documents
from hub_cards.sources.event_corpora import with_roles

COLUMNS = [("(ARG0*)", "(ARG0*)"), ("(V*)", "*"), ("(ARG1*", "*"), ("*", "(V*)"), ("*)", "(ARG1*)")]
SENTENCE = with_roles(
    Document.from_words([["Ana", "wants", "to", "sell", "boats"]]), [["-"] * 8 + [*c] for c in COLUMNS]
)


def test_a_skeleton_gives_an_event_for_each_predicate():
    words = [[SENTENCE.text_of(SENTENCE.entities[index]) for index in event.entities] for event in SENTENCE.events]
    assert words == [["wants", "Ana", "to sell boats"], ["sell", "Ana", "boats"]]


@pytest.mark.parametrize("name", ["phee", "propbank"])
def test_the_recipe_trains_and_the_example_reads_its_model(name, backbone, command, script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_documents([SENTENCE], "a.jsonl")
    path, data = ROOT / "hub_cards" / "events" / f"{name}.yaml", ("--train", "a.jsonl", "--dev", "a.jsonl")
    steps = ("--max-steps", 2, "--eval-steps", 2, "--save-steps", 2)
    status, _, error = command("train", path, "--model", backbone, *data, *steps)
    assert status == 0, error
    output = read_recipe(path)["output"]
    assert load(output)[0].config.role_labels == ["ARG0", "ARG1"]
    assert all(
        line.split()[0] in SENTENCE.text
        for line in script("examples/semantic_roles.py", output, SENTENCE.text).splitlines()
    )
