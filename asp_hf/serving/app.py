"""The HTTP server: a pipeline behind Hugging Face's Inference request."""

import asyncio
import json
import logging
import secrets
import traceback
from codecs import BOM_UTF8
from importlib.resources import files
from ipaddress import ip_address
from string import Template
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import ValidationError
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.requests import ClientDisconnect

from ..integrations.batch_predictor import as_columns
from ..render import render
from .batching import Batcher, Job
from .requests import Inference

logger = logging.getLogger(__name__)
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
# The routes read their bodies themselves, since FastAPI would do so before it checks the token.
_BODY = {"requestBody": {"required": True, "content": {"application/json": {"schema": Inference.model_json_schema()}}}}
_SECONDS_FOR_A_BODY = 60


def create_app(pipeline: Any, *, token: str | None, max_bytes: int, max_queue: int) -> FastAPI:
    """Without a token, it answers only requests that are addressed to this machine by a loopback name."""
    app = FastAPI(title="asp-hf", summary=f"The pipeline {pipeline.task}", redoc_url=None)
    app.add_exception_handler(AnyHTTPException, _error)
    batcher, front_page = Batcher(pipeline, max_queue), _front_page(pipeline, needs_token=bool(token))

    async def admitted(request: Request, bearer: Bearer) -> Inference:
        if token and not secrets.compare_digest((bearer.credentials if bearer else "").encode(), token.encode()):
            cause = "send the server's token, as in Authorization: Bearer TOKEN"
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
        # Any web page can reach a loopback port, by pointing a name of its own at it.
        if not token and not is_loopback(request.url.hostname or ""):
            raise HTTPException(403, "without a token, this server answers only at localhost; start it with one")
        return _parsed(await _body(request, max_bytes))

    @app.post("/", openapi_extra=_BODY)
    async def predict(request: Request, asked: Annotated[Inference, Depends(admitted)]) -> Response:
        """The pipeline's result for a text, or a list of results for a list."""
        results = await _results(batcher, asked, request)
        return _json(results if isinstance(asked.inputs, list) else results[0])

    @app.post("/view", openapi_extra=_BODY, response_class=HTMLResponse)
    async def view(request: Request, asked: Annotated[Inference, Depends(admitted)]) -> str:
        """The same results, as a page."""
        if not all(isinstance(text, str) for text in asked.texts):
            raise HTTPException(422, "inputs: a view takes plain texts")
        pairs = zip(asked.texts, await _results(batcher, asked, request), strict=True)
        return (await asyncio.to_thread(render, [{"text": text, **as_columns(found)} for text, found in pairs])).html

    @app.get("/health")
    async def health() -> dict[str, str]:
        """The server listens only once its model is loaded."""
        return {"status": "ok", "task": pipeline.task}

    @app.get("/", include_in_schema=False, response_class=HTMLResponse)
    async def front() -> str:
        return front_page

    return app


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


async def _body(request: Request, max_bytes: int) -> bytes:
    # A browser sends this type to another site only with that site's leave.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "send JSON, with the header Content-Type: application/json")
    too_large = HTTPException(413, f"a request may hold {max_bytes:,} bytes")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for part in request.stream():
                body += part
                if len(body) > max_bytes:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the body did not arrive whole") from None
    return bytes(body)


def _parsed(body: bytes) -> Inference:
    try:
        return Inference.model_validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][:2])) or "the body"
        raise HTTPException(422, f"{place}: {fault['msg'].removeprefix('Value error, ')}") from None


async def _results(batcher: Batcher, asked: Inference, request: Request) -> list[Any]:
    try:
        return await batcher(Job(asked.texts, asked.parameters or {}, request.is_disconnected))
    except asyncio.QueueFull:
        raise HTTPException(429, "the queue is full; try again", {"Retry-After": "1"}) from None
    except ConnectionAbortedError:
        raise HTTPException(408, "the caller has gone") from None
    except (ValueError, TypeError) as error:
        raise HTTPException(400, str(error)) from None
    except Exception as error:  # Its message may quote a text, so the log has only its kind and place.
        logger.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        raise HTTPException(500, "the model failed; the server's log says where") from None


async def _error(_: Request, error: Any) -> Response:
    return _json({"error": error.detail}, status_code=error.status_code, headers=error.headers)


def _json(content: Any, **response: Any) -> Response:
    return Response(json.dumps(content), media_type="application/json", **response)


def _front_page(pipeline: Any, needs_token: bool) -> str:
    config = pipeline.model.config
    shown = {"labels": config.named_labels, "relations": config.named_labels and config.has_links, "token": needs_token}
    page = Template(files(__package__).joinpath("front.html").read_text(encoding="utf-8"))
    return page.substitute({name: "" if is_shown else "hidden" for name, is_shown in shown.items()})
