"""The study, with a learner that only records what it is shown."""

import json
from dataclasses import dataclass, field, replace

import pytest

from asp_hf.processing.document import DataError, Document, Relation, Span
from asp_hf.study import Entities, Layer, Relations, Report, Splits, Study, find_outputs
from asp_hf.study.folds import assign_folds
from asp_hf.study.results import Difference, Result, recommend

ENTITIES = [Span(0, 3, "PER"), Span(7, 11, "LOC")]
RELATIONS = [Relation(0, 1, "Live_In")]


def sentences(numbers):
    return [Document(f"Ana in Oslo {number}", entities=ENTITIES, relations=RELATIONS) for number in numbers]


SPLITS = Splits(sentences([0, 1, 2, 3, 4, 5, 0]), sentences(range(10, 14)), sentences(range(20, 40)))


@dataclass
class Witness:
    """A model whose entity types tell whether it trained on the text, and which finds relations if `able`."""

    texts: set
    able: bool

    def predict(self, documents):
        assert not any(document.entities or document.relations for document in documents)
        return [self.label(document) for document in documents]

    def label(self, document):
        entities = [replace(span, type="seen" if document.text in self.texts else "new") for span in ENTITIES]
        return replace(document, entities=entities, relations=RELATIONS if self.able else [])


@dataclass
class Recorder:
    settings: dict = field(default_factory=lambda: {"epochs": 1})
    able: object = bool
    fits_before_failing: int | None = None
    jobs: dict = field(default_factory=dict)

    def fit(self, job):
        if len(self.jobs) == self.fits_before_failing:
            (job.folder / "checkpoint").touch()
            raise KeyboardInterrupt
        self.jobs[job.folder.parent.name] = job
        return Witness({document.text for document in job.train}, self.able(job))


def run_study(folder, learner=None, splits=SPLITS, **options):
    learner = learner or Recorder()
    study = Study(learner, splits, folder=folder, **{"target": "relations"} | options)
    return learner.jobs, study.run()


def annotation_types(documents):
    return {span.type for document in documents for span in document.annotations}


def test_each_model_is_fitted_once_with_its_weights(tmp_path):
    jobs, _ = run_study(tmp_path, folds=2)
    assert {name: (job.weights["relations"], job.weights["entities"]) for name, job in jobs.items()} == {
        "relations-joint": (1, 1),
        "relations-lambda-0.75": (0.75, 0.25),
        "relations-only": (1, 0),
        "entities-only": (0, 1),
        "entities-fold-1-of-2": (0, 1),
        "entities-fold-2-of-2": (0, 1),
        "relations-from-gold-entities": (1, 0),
        "relations-from-2-fold-entities": (1, 0),
    }
    assert all(name.startswith(job.select_on.name) for name, job in jobs.items())
    assert [name for name, job in jobs.items() if job.joint] == ["relations-joint"]


def test_an_output_of_weight_zero_is_withheld(tmp_path):
    jobs, _ = run_study(tmp_path)
    for job in jobs.values():
        for document in [*job.train, *job.dev]:
            assert bool(document.relations) == bool(job.weights["relations"])
            assert any(entity.type for entity in document.entities) == bool(job.weights["entities"])


def test_no_fold_model_labels_a_text_it_trained_on(tmp_path):
    jobs, _ = run_study(tmp_path)
    train = jobs["relations-from-3-fold-entities"].train
    assert [document.text for document in train] == [document.text for document in SPLITS.train]
    assert all(annotation_types([document]) == {"new"} for document in train)


def test_folds_are_even_stretches_that_keep_copies_together():
    assert assign_folds(SPLITS.train, 3) == [0, 0, 1, 1, 2, 2, 0]


def test_the_gold_pipeline_has_gold_labels_only_in_training(tmp_path):
    jobs, _ = run_study(tmp_path)
    job = jobs["relations-from-gold-entities"]
    lines = job.folder.with_name("test.jsonl").read_text().splitlines()
    assert annotation_types(job.train) == {"PER", "LOC"}
    assert annotation_types(job.dev) == {"new"}
    assert annotation_types(Document.from_dict(json.loads(line)) for line in lines) == {"new"}


def test_only_pipelines_read_annotations(tmp_path):
    annotated = [replace(document, annotations=ENTITIES) for document in SPLITS.train]
    jobs, _ = run_study(tmp_path, splits=SPLITS._replace(train=annotated))
    assert all(bool(annotation_types(job.train)) == ("-from-" in name) for name, job in jobs.items())


def test_lambda_is_chosen_on_dev(tmp_path):
    learner = Recorder(able=lambda job: job.weights["relations"] == 0.5)
    _, setups = run_study(tmp_path, learner, lambdas=[0.25, 0.5, 0.9])
    assert setups[1].title == "Joint, λ = 0.5"


def test_an_interrupted_study_resumes(tmp_path):
    interrupted = Recorder(fits_before_failing=3)
    with pytest.raises(KeyboardInterrupt):
        run_study(tmp_path / "resumed", interrupted)
    resumed_jobs, resumed = run_study(tmp_path / "resumed")
    all_jobs, uninterrupted = run_study(tmp_path / "whole")
    assert [*interrupted.jobs, *resumed_jobs] == list(all_jobs)
    assert (next(iter(resumed_jobs.values())).folder / "checkpoint").exists()
    assert resumed == uninterrupted
    assert run_study(tmp_path / "resumed") == ({}, uninterrupted)


def test_the_other_target_reuses_the_single_output_models(tmp_path):
    run_study(tmp_path)
    jobs, _ = run_study(tmp_path, target="entities")
    assert not {"entities-only", "relations-only"} & set(jobs)
    assert annotation_types(jobs["entities-from-gold-relations"].train) == {"Live_In:head", "Live_In:tail"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"learner": Recorder(settings={"epochs": 2})}, "epochs"),
        ({"splits": SPLITS._replace(dev=sentences([9]))}, "dev data"),
        ({"symmetric": ["Live_In"]}, "symmetric"),
    ],
)
def test_runs_of_different_studies_are_not_mixed(tmp_path, change, cause):
    run_study(tmp_path)
    with pytest.raises(DataError, match=f"differ in {cause};"):
        run_study(tmp_path, **change)


def test_settings_may_be_mended_until_a_fit_has_left_something(tmp_path):
    with pytest.raises(ZeroDivisionError):
        run_study(tmp_path, Recorder(settings={"epochs": 0}, able=lambda job: 1 / 0))
    run_study(tmp_path)


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "relations.json").write_text("mine")
    with pytest.raises(DataError, match="not a study's"):
        run_study(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "chunk"}, "choose from entities, relations"),
        ({"folds": 1}, "into 1 folds"),
        ({"folds": 7}, "6 distinct training texts"),
        ({"lambdas": [1.0]}, "between 0 and 1"),
        ({"splits": SPLITS._replace(dev=[])}, "no dev documents"),
        ({"splits": SPLITS._replace(train=[Document("Ana in Oslo", entities=ENTITIES)])}, "needs two outputs"),
    ],
)
def test_bad_options_are_refused_before_any_fit(tmp_path, options, message):
    with pytest.raises(DataError, match=message):
        run_study(tmp_path, Recorder(fits_before_failing=0), **options)
    assert not any(tmp_path.iterdir())


def test_relations_are_scored_without_entity_types():
    gold = sentences([0])
    mistyped = [replace(gold[0], entities=[replace(span, type="ORG") for span in ENTITIES])]
    assert Relations().score(gold, mistyped) == 1
    assert Entities().score(gold, mistyped) == 0


def test_a_span_with_two_types_becomes_one_argument():
    entities = [Span(7, 11, "ORG"), Span(7, 11, "LOC"), Span(0, 3, "PER")]
    links = [Relation(2, 0, "Near"), Relation(2, 1, "Near")]
    isolated = Relations().isolate(Document("Ana in Oslo", entities=entities, relations=links))
    assert isolated.entities == [Span(7, 11), Span(0, 3)]
    assert isolated.relations == [Relation(1, 0, "Near")]


def test_symmetric_relations_give_their_arguments_no_roles():
    annotations = Relations(symmetric=("Live_In",)).as_annotations(sentences([0])[0])
    assert annotations == [Span(0, 3, "Live_In"), Span(7, 11, "Live_In")]


def test_layers_are_found_and_scored_apart():
    gold = Document("Go :", entities=[Span(0, 2, "pos:VB"), Span(3, 4, "pos::"), Span(0, 2, "chunk:VP")])
    untagged = replace(gold, entities=gold.entities[2:])
    assert find_outputs([gold], "pos") == (Layer("pos"), Layer("chunk"))
    assert (Layer("chunk").score([gold], [untagged]), Layer("pos").score([gold], [untagged])) == (1, 0)


@pytest.mark.parametrize(
    ("joint", "pipeline", "recommended", "wording"),
    [
        ((0.02, -0.01, 0.05), (0.0, 0.0, 0.0), "target_only", "no detectable difference between that and any other"),
        ((0.02, -0.01, 0.05), (-0.03, -0.05, -0.01), "target_only", 'Detectably worse: "Pipeline".'),
        ((-0.02, -0.03, -0.01), (-0.03, -0.05, -0.01), "target_only", "every other set-up is detectably worse"),
        ((0.02, 0.01, 0.03), (0.04, -0.01, 0.09), "joint", "by +2.0 [+1.0, +3.0] points"),
        ((0.05, 0.01, 0.09), (0.02, 0.01, 0.03), "pipeline", 'Use "Pipeline"'),
    ],
)
def test_recommendation(joint, pipeline, recommended, wording):
    results = [
        Result("joint", "Joint", {"relations": 0.6}, {}, Difference(*joint)),
        Result("pipeline", "Pipeline", {"relations": 0.7}, {}, Difference(*pipeline)),
    ]
    name, advice = recommend(results, "relations")
    assert name == recommended
    assert wording in advice


def test_the_report_is_saved_as_json_a_table_and_a_plot(tmp_path):
    study = Study(Recorder(able=lambda job: job.joint), SPLITS, target="relations", folder=tmp_path)
    Report.of(study, study.run()).save(tmp_path)
    saved = json.loads((tmp_path / "relations.json").read_text(encoding="utf-8"))
    names = [setup["name"] for setup in saved["setups"]]
    assert names == ["joint", "interpolated", "other_only", "target_only", "gold_pipeline", "noisy_pipeline"]
    assert saved["setups"][0]["difference"] == {"value": 1, "low": 1, "high": 1}
    assert saved["recommended"] == "joint"
    assert "| Joint | 0.0 | 100.0 | +100.0 [+100.0, +100.0] |" in (tmp_path / "relations.md").read_text("utf-8")
    assert (tmp_path / "relations.png").read_bytes().startswith(b"\x89PNG")
