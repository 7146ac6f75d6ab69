"""Stands in for llama.cpp in the engine's own process. A model's file says how it behaves."""

import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace


def CommonParams():
    return SimpleNamespace(
        model=SimpleNamespace(), cpuparams=SimpleNamespace(), cpuparams_batch=SimpleNamespace()
    )


def get_device_info():
    return [{"name": "CPU"}]


class Server:
    def __init__(self, settings):
        weights = Path(settings.model.path)
        with weights.with_name("starts").open("a") as starts:
            print(os.getpid(), file=starts)
        manner = json.loads(weights.read_bytes().removeprefix(b"GGUF"))
        if "status" in manner:
            print(manner.get("log", ""), file=sys.stderr, flush=True)
            os._exit(manner["status"])
        server = ThreadingHTTPServer((settings.hostnames[0], settings.port), Handler)
        server.settings, server.says = settings, manner["says"]
        threading.Thread(target=server.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200 if self.path == "/health" else 404, {})

    def do_POST(self):
        settings = self.server.settings
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {settings.api_keys[0]}":
            return self.send(401, {})
        if self.path.endswith("action=save"):
            Path(settings.slot_save_path, body["filename"]).touch()
        if self.path == "/apply-template":
            return self.send(200, {"prompt": str(body["messages"])})
        with Path(settings.model.path).with_name("requests").open("a") as requests:
            print(self.path, file=requests)
        return self.send(200, {"choices": [{"message": {"content": self.server.says}}]})

    def send(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
