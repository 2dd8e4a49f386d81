"""Serve a model over HTTP, with Hugging Face's Inference request."""

import os
import socket
import sys
from argparse import ArgumentParser, Namespace

from .labels import add_event_option, add_label_options, named_events, named_relations
from .long_run import as_pipeline
from .predictor import MODEL_HELP, Predictor, add_decoding_options

_TOKEN = "ASP_HF_TOKEN"  # No flag, since other users of a machine can read a command line.
# Few texts wait at a time, so one large batch would be much padding, which costs a CPU as much as text does.
_CPU_BATCH, _GPU_BATCH = 8, 16


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=MODEL_HELP)
    add("--host", default="127.0.0.1", help=f"default: 127.0.0.1; any but loopback needs a token in ${_TOKEN}")
    add("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")
    add("--max-bytes", type=int, default=1_000_000, metavar="N", help="the largest request (default: 1000000)")
    add("--max-queue", type=int, default=64, metavar="N", help="the most requests that may wait (default: 64)")
    add_label_options(parser, "the types of entity to find, where a request names none")
    add_event_option(parser)
    add_decoding_options(parser)
    parser.set_defaults(batch_size=None)


def run(arguments: Namespace) -> None:
    try:
        import uvicorn

        from ..serving.app import create_app, is_loopback
    except ImportError as error:
        raise ValueError(f"serving needs an extra: pip install 'asp-hf[serve]' ({error})") from None
    host, token = arguments.host, os.environ.get(_TOKEN, "").strip()
    if not token and not is_loopback(host):
        raise ValueError(f"others could reach --host {host}; set {_TOKEN} to a secret that callers must send")
    _check(arguments)
    # Only if the protocol is named does asyncio send each answer at once (TCP_NODELAY).
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP) as listener:
        _bind(listener, host, arguments.port)  # A port that is taken is found before the model loads.
        named = {"labels": arguments.labels, "relations": named_relations(arguments.relations, arguments)}
        named["events"] = named_events(arguments)
        predictor = Predictor(arguments)
        if arguments.batch_size is None:
            arguments.batch_size = _CPU_BATCH if predictor.model.device.type == "cpu" else _GPU_BATCH
        pipeline = as_pipeline(predictor, **named)
        if arguments.labels or arguments.events or not pipeline.model.config.named_labels:
            pipeline("Ana moved to Oslo.")  # A bad flag fails here, and not in each request.
        app = create_app(pipeline, token=token, max_bytes=arguments.max_bytes, max_queue=arguments.max_queue)
        listener.listen()
        address = f"[{host}]" if ":" in host else host
        print(f"Serving {arguments.model} at http://{address}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
        # The log of accesses would show whatever a caller puts in a URL.
        uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning", ws="none")).run([listener])


def _check(arguments: Namespace) -> None:
    if min(arguments.max_bytes, arguments.max_queue) < 1:
        raise ValueError("--max-bytes and --max-queue must be positive")
    if arguments.given_spans or arguments.scheme:
        raise ValueError('a request gives its own spans and scheme, as in {"text": ..., "entities": [...]}')


def _bind(listener: socket.socket, host: str, port: int) -> None:
    if os.name == "posix":  # Elsewhere this would let two servers share a port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        raise OSError(f"cannot listen on {host}, port {port}: {error}") from None
