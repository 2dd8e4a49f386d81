"""Our server, in a thread and on a free loopback port."""

import json
import socket
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import uvicorn

from asp_hf.serving.app import create_app


@contextmanager
def serving(pipeline, token=None, max_bytes=10_000, max_queue=64):
    app = create_app(pipeline, token=token, max_bytes=max_bytes, max_queue=max_queue)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


def ask(port, body=None, path="/", **headers):
    """The status and the answer. Without a body it is a GET, and an iterator is sent in chunks."""
    headers = {"Content-Type": "application/json"} | {name.replace("_", "-"): each for name, each in headers.items()}
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        content = json.dumps(body) if isinstance(body, dict | list) else body
        connection.request("GET" if body is None else "POST", path, content, headers)
        response = connection.getresponse()
        text = response.read().decode()
        return response.status, json.loads(text) if "json" in response.headers["Content-Type"] else text
