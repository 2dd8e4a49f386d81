"""As much of the Hub's HTTP interface as pushing and loading a model need, on loopback."""

import base64
import hashlib
import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

REPOSITORY = r"([^/]+/[^/]+)"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), urlsplit(self.path).path
        if path == "/api/repos/create":
            request = json.loads(body)
            name = f"{request['organization']}/{request['name']}"
            if name not in self.server.repositories and request.get("visibility") == "private":
                self.server.private.add(name)
            self.server.repositories.setdefault(name, {})
            return self.reply({"url": f"{self.server.url}/{name}"})
        if "/preupload/" in path:
            plain = {"uploadMode": "regular", "shouldIgnore": False}
            return self.reply({"files": [{"path": file["path"]} | plain for file in json.loads(body)["files"]]})
        if match := re.fullmatch(f"/api/models/{REPOSITORY}/commit/main", path):
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    self.server.repositories[match[1]][line["value"]["path"]] = base64.b64decode(
                        line["value"]["content"]
                    )
                elif line["key"] == "deletedFile":
                    del self.server.repositories[match[1]][line["value"]["path"]]
            commit = self.commit(match[1])
            return self.reply({"commitOid": commit, "commitUrl": f"{self.server.url}/{match[1]}/commit/{commit}"})
        return self.reply({})

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        match = re.match(f"(?:/api/models)?/{REPOSITORY}(.*)", path)
        if not match or match[1] not in self.server.repositories:
            return self.reply({}, 404, {"X-Error-Code": "RepoNotFound"})
        files, rest, commit = self.server.repositories[match[1]], match[2], self.commit(match[1])
        if re.fullmatch("(/revision/[^/]+)?", rest):
            about = {"id": match[1], "sha": commit, "private": match[1] in self.server.private}
            return self.reply(about | {"siblings": [{"rfilename": name} for name in files]})
        if re.fullmatch("/tree/[^/]+", rest):
            return self.reply([{"type": "file", "path": n, "size": len(b), "oid": digest(b)} for n, b in files.items()])
        if rest.rpartition("/")[2] in self.server.failing:
            return self.reply({}, 500)
        if (content := files.get(re.sub("^/resolve/[^/]+/", "", rest))) is not None:
            return self.reply(content, 200, {"ETag": f'"{digest(content)}"', "X-Repo-Commit": commit})
        return self.reply({}, 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})

    do_HEAD = do_GET

    def commit(self, name):
        return digest(b"".join(self.server.repositories[name].values()))

    def reply(self, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def digest(content):
    return hashlib.sha1(content).hexdigest()


@contextmanager
def stand_in_hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repositories, server.private, server.url = {}, set(), f"http://127.0.0.1:{server.server_port}"
        server.failing = set()  # The names of files whose download gives a server error.
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
