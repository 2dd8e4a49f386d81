import json

import pytest
import torch
from original_decoder import Original
from safetensors.torch import save_file
from tiny import DOCUMENTS, tokenizer

from asp_hf import Document, Span, load, predict, prepare_model

WORDS = ["Ana", "'s", "U.S.", "mill", "did", "n't", "open", ",", "``", "well", "-", "known", "''", "Brightmoor", "."]
SPEAKERS = ["Ana_Lund"] * 8 + ["-"] * 7
TYPES, RELATIONS = ["T0", "T1", "T2", "T3"], ["R0", "R1", "R2", "R3", "R4"]


def save(original, folder, layout):
    """Write the checkpoint, and return the arguments that name it."""
    folder.mkdir()
    weights = {key: tensor.clone() for key, tensor in original.state_dict().items()}
    if layout == "2022":
        torch.save({"model_state_dict": {f"model.{key}": tensor for key, tensor in weights.items()}}, folder / "m.bin")
        original.t5.config.save_pretrained(folder)
        return [folder / "m.bin", "--backbone", folder]
    config = original.t5.config.to_dict() | {"asp_activation": "relu", "pretrained_name_or_path": "/private/t0"}
    del config["model_type"]
    (folder / "config.json").write_text(json.dumps(config))
    if layout == "safetensors":
        del weights["t5.shared.weight"], weights["t5.encoder.embed_tokens.weight"]
        save_file(weights, folder / "model.safetensors")
    else:
        for shard in range(3):
            torch.save(dict(list(weights.items())[shard::3]), folder / f"pytorch_model-0000{shard + 1}-of-00003.bin")
    return [folder]


@pytest.mark.parametrize(("task", "layout"), [("ner", "2022"), ("ere", "safetensors"), ("coref", "shards")])
@pytest.mark.parametrize("seed", [1, 2])
def test_an_imported_model_decodes_as_the_original(task, layout, seed, tmp_path, command):
    original = Original(task, seed)
    labels = {"ner": ["--entity-labels", *TYPES], "ere": ["--entity-labels", *TYPES, "--relation-labels", *RELATIONS]}
    source, *options = save(original, tmp_path / "original", layout)
    status, _, error = command("import", source, tmp_path / "new", *options, *labels.get(task, []))
    assert status == 0, error

    document = Document.from_words([WORDS])
    document.speakers = [Span(word.start, word.end, name) for word, name in zip(document.words, SPEAKERS, strict=True)]
    (found,) = predict(*load(tmp_path / "new"), [document])
    starts, ends = zip(*((word.start, word.end) for word in document.words), strict=True)
    spans = [(starts.index(span.start), ends.index(span.end), TYPES.index(span.type)) for span in found.entities]
    mentions = original.decode(tokenizer(), WORDS, SPEAKERS)
    assert len(mentions) > 1
    assert not load(tmp_path / "new")[1].trim_possessives
    assert "/private" not in (tmp_path / "new" / "config.json").read_text()
    if task == "coref":
        clusters = {
            frozenset((starts.index(m.start), ends.index(m.end)) for m in cluster) for cluster in found.clusters
        }
        assert clusters == {cluster for cluster in original.clusters(mentions) if len(cluster) > 1} != set()
    else:
        assert set(spans) == {mention[:3] for mention in mentions}
    if task == "ere":
        relations = {(RELATIONS.index(link.type), spans[link.head], spans[link.tail]) for link in found.relations}
        assert relations == set(original.relations(mentions)) != set()


def test_a_symmetric_relation_shifts_the_later_classes(tmp_path, command):
    original = Original("ere", 0)
    (source,) = save(original, tmp_path / "original", "safetensors")
    labels = ["--entity-labels", *TYPES, "--relation-labels", *RELATIONS, "--symmetric-relations", "R1"]
    command("import", source, tmp_path / "new", *labels)
    bias = original.rr_scorer[3].bias
    assert torch.equal(
        load(tmp_path / "new")[0].heads.links.output.bias, bias[[1, 2, 3, 3, 4, 5, 6, 7, 8, 9]] - bias[0]
    )


def test_no_labels_or_a_wrong_count_of_them_leaves_nothing_behind(tmp_path, command):
    (source,) = save(Original("ner", 0), tmp_path / "original", "safetensors")
    assert "--entity-labels ORG LOC MISC PER" in command("import", source, tmp_path / "new")[2]
    status, _, error = command("import", source, tmp_path / "new", "--entity-labels", "PER")
    assert status == 1
    assert "has 4 entity labels, but 1 names" in error
    assert [path.name for path in tmp_path.iterdir()] == ["original"]


def test_a_pickle_with_more_than_tensors_is_refused(tmp_path, command, backbone):
    torch.save({"model_state_dict": {}, "note": Document("An object")}, tmp_path / "m.bin")
    status, _, error = command("import", tmp_path / "m.bin", tmp_path / "new", "--backbone", backbone)
    assert status == 1
    assert "more than tensors" in error


def test_the_example_converts_and_predicts(tmp_path, script):
    (source,) = save(Original("ner", 0), tmp_path / "original", "safetensors")
    output = script(
        "examples/authors_checkpoint.py", source, tmp_path / "new", " ".join(WORDS), "--entity-labels", *TYPES
    )
    (expected,) = predict(*load(tmp_path / "new"), [" ".join(WORDS)])
    assert [Span(e["start"], e["end"], e["entity_group"]) for e in json.loads(output)] == expected.entities != []


def test_a_file_of_the_optimiser_alone_says_where_the_weights_are(tmp_path, command, backbone):
    torch.save({"current_epoch": 3, "optimizer_state_dict": {"state": {}}}, tmp_path / "model_3.bin")
    status, _, error = command("import", tmp_path / "model_3.bin", tmp_path / "new", "--backbone", backbone)
    assert status == 1
    assert "model_3.bin holds no weights" in error


def test_an_import_reads_curly_apostrophes_and_its_keys_can_learn(tmp_path, command):
    command("import", *save(Original("coref", 1), tmp_path / "original", "safetensors"), tmp_path / "new")
    model, processor = prepare_model(tmp_path / "new", DOCUMENTS["coref"])
    assert torch.equal(*(processor(f"Ana{mark}s mill didn{mark}t open.")["input_ids"] for mark in "'\u2019"))
    model(**processor.collate(processor.training_examples(DOCUMENTS["coref"])[0])).loss.backward()
    assert model.heads.mentions.key.weight.grad.abs().max() > 1e-6
