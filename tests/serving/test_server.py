import asyncio
import inspect
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from huggingface_hub import InferenceClient
from pipelines import nearly, tiny
from servers import ask, serving
from tiny import TEXTS, named_model
from transformers import pipeline

from asp_hf import predict
from asp_hf.serving.batching import Batcher, Job


class Scripted:
    """A pipeline that notes its calls, waits for `go`, and fails on the texts `bad` and `crash`."""

    task, model = "asp-ner", property(lambda _: tiny("ner").model)

    def __init__(self):
        self.calls, self.started, self.go = [], threading.Event(), threading.Event()
        self.go.set()

    def __call__(self, texts, **parameters):
        self.calls.append((texts, parameters))
        self.started.set()
        self.go.wait()
        for text, kind in (("bad", ValueError), ("crash", RuntimeError)):
            if text in texts:
                raise kind(f"secret {text}")
        return [text.upper() for text in texts]


@pytest.fixture(scope="module")
def find():
    return pipeline("asp-extract", model=named_model()[0], labels=["person"])


@pytest.fixture(scope="module")
def port(find):
    with serving(find) as port:
        yield port


def test_concurrent_callers_get_the_pipelines_results(find, port):
    asked = [{}, {"labels": ["city", "year"], "relations": {"near": ["city", "city"]}}, {"threshold": 0.7}]
    requests = [
        {"inputs": inputs, "parameters": each} for inputs in (*TEXTS, TEXTS, [], {"words": ["Go"]}) for each in asked
    ]
    expected = [(200, nearly(find(request["inputs"], **request["parameters"]))) for request in requests]
    with ThreadPoolExecutor(16) as callers:
        assert list(callers.map(lambda request: ask(port, request), requests)) == expected
    assert any(result["entities"] for _, result in expected[:3])


def test_hugging_faces_client_can_call_it():
    with serving(tiny("ner"), token="sesame") as port:
        found = InferenceClient(f"http://127.0.0.1:{port}", token="sesame").token_classification(TEXTS[0])
    assert [(each.word, each.entity_group) for each in found] == [
        (each["word"], each["entity_group"]) for each in tiny("ner")(TEXTS[0])
    ]


def test_waiting_jobs_share_a_call_but_no_fault():
    async def run(*jobs):
        def job(texts, parameters, is_gone=False):
            return Job(texts, parameters, lambda: asyncio.sleep(0, is_gone))

        batcher = Batcher(model, most_jobs=9)
        return await asyncio.gather(*(batcher(job(*each)) for each in jobs), return_exceptions=True)

    model = Scripted()
    results = asyncio.run(run((["a", "b"], {}), (["c"], {"verify": False}), (["gone"], {}, True), (["d"], {})))
    assert model.calls == [(["a", "b", "d"], {}), (["c"], {"verify": False})]
    assert [results[0], results[1], results[3]] == [["A", "B"], ["C"], ["D"]]
    first, fault, last = asyncio.run(run((["a"], {}), (["bad"], {}), (["c"], {})))
    assert (first, type(fault), last) == (["A"], ValueError, ["C"])


def with_parameters(**parameters):
    return {"inputs": "Ana", "parameters": parameters}


BAD = [
    (b'{"inputs": ', 422, "Invalid JSON"),
    (b'{"inputs": "Jos\xe9"}', 422, "Invalid JSON"),
    (b"[" * 5000, 422, "Invalid JSON"),
    (["Ana"], 422, "the body: Input should be an object"),
    ({"text": "Ana"}, 422, "inputs: Field required"),
    ({"inputs": "Ana", "labels": ["city"]}, 422, "labels: Extra inputs"),
    ({"inputs": 5}, 422, "inputs: give a text"),
    ({"inputs": ["Ana", None]}, 422, "inputs: give a text"),
    ({"inputs": [""] * 1001}, 422, "may hold 1,000 texts"),
    ({"inputs": {"words": "Ana"}}, 400, '"words" must be a list'),
    ({"inputs": {"text": "Ana", "entities": [{"start": 0, "end": 9}]}}, 400, "lies outside the text"),
    (with_parameters(colour="red"), 400, "no option colour"),
    (with_parameters(threshold="high"), 422, "parameters.threshold"),
    (with_parameters(threshold=2), 400, "from 0 to 1"),
    (with_parameters(labels=5), 422, "parameters.labels"),
    (with_parameters(labels=[5]), 400, "label"),
    (with_parameters(num_beams=1000), 422, "parameters.num_beams"),
    (with_parameters(decoding="best"), 400, "`decoding` must be"),
    (with_parameters(batch_size=1000), 422, "batch_size is set when the server starts"),
    ({"inputs": "a" * 10_000}, 413, "may hold 10,000 bytes"),
]


@pytest.mark.parametrize(("body", "status", "cause"), BAD, ids=[cause for _, _, cause in BAD])
def test_bad_input_gets_a_4xx_that_names_the_cause(port, body, status, cause):
    found, answer = ask(port, body)
    assert (found, cause in answer["error"]) == (status, True), answer


def test_a_body_needs_its_type_and_is_bounded_without_a_length(port):
    assert ask(port, {"inputs": "Ana"}, Content_Type="text/plain")[0] == 415
    assert ask(port, iter([b" " * 10_001]))[0] == 413


def test_a_full_queue_refuses_at_once_and_health_still_answers():
    model = Scripted()
    model.go.clear()
    with serving(model, max_queue=2) as port, ThreadPoolExecutor(4) as callers:
        first = callers.submit(ask, port, {"inputs": "a"})
        model.started.wait()
        others = [callers.submit(ask, port, {"inputs": "b"}) for _ in range(3)]
        refused, health = next(as_completed(others)).result(), ask(port, path="/health")
        model.go.set()
        assert (refused[0], health[0]) == (429, 200)
        assert sorted(each.result()[0] for each in (first, *others)) == [200, 200, 200, 429]


def test_a_token_guards_the_model():
    with serving(model := Scripted(), token="sesame") as port:
        for path in ("/", "/view"):
            for headers in ({}, {"Authorization": "Bearer sésame"}, {"Authorization": "sesame"}):
                assert ask(port, {"inputs": "a"}, path, **headers)[0] == 401
        assert model.calls == []
        assert ask(port, {"inputs": "a"}, Authorization="Bearer sesame", Host="asp.example") == (200, "A")


def test_without_a_token_it_answers_only_to_loopback_names(port):
    assert ask(port, {"inputs": ""}, Host="asp.example")[0] == 403
    assert [ask(port, {"inputs": ""}, Host=host)[0] for host in ("localhost:80", "[::1]:80")] == [200, 200]


def test_no_text_is_logged(caplog):
    with caplog.at_level("DEBUG"), serving(Scripted()) as port:
        assert [ask(port, {"inputs": text})[0] for text in ("secret", "bad", "crash")] == [200, 400, 500]
    assert "RuntimeError" in caplog.text
    assert "secret crash" not in caplog.text
    assert "secret bad" not in caplog.text


def test_the_openapi_page_has_the_pipelines_options(port):
    body = ask(port, path="/openapi.json")[1]["paths"]["/"]["post"]["requestBody"]["content"]["application/json"]
    options = {name for name, each in inspect.signature(predict).parameters.items() if each.kind is each.KEYWORD_ONLY}
    assert options - body["schema"]["properties"]["parameters"]["properties"].keys() == {"batch_size"}
    assert "$ref" not in str(body)
    assert ask(port, path="/docs")[0] == 200


def test_the_command_refuses_before_it_loads_a_model(command, monkeypatch, port):
    monkeypatch.delenv("ASP_HF_TOKEN", raising=False)
    monkeypatch.setattr("asp_hf.cli.serve._bind", lambda *_: pytest.fail("it must not listen"), raising=True)
    for host in ("0.0.0.0", "::", ""):
        assert "set ASP_HF_TOKEN" in command("serve", "missing", "--host", host)[2]
    monkeypatch.undo()
    assert f"cannot listen on 127.0.0.1, port {port}" in command("serve", "missing", "--port", port)[2]
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "asp-hf[serve]" in command("serve", "missing")[2]
