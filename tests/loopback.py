"""A web server on loopback for tests, which notes every connection and request."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers = {}
        self.refusals = {}
        """By path, the statuses and headers that come before its answer."""
        self.connections = 0
        self.requests = []
        self.headers = {}
        """Those of the last request for each path."""
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def serve(self, path, body="", *, status=200, type="text/html; charset=utf-8", **headers):
        """Answer ``path`` from now on, and return its address.

        A body of None never comes. An iterator of bytes is sent piece by piece.
        """
        self.answers[path] = status, {"Content-Type": type, **headers}, body
        return self.url(path)

    @property
    def paths(self):
        return [path for path, _ in self.requests if path != "/favicon.ico"]

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """A browser hangs up whenever it likes."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, time.monotonic()))
        self.server.headers[self.path] = self.headers
        status, headers, body = self.server.answers.get(self.path, (404, {}, "gone"))
        if refusals := self.server.refusals.get(self.path):
            (status, headers), body = refusals.pop(0), "busy"
        if body is None:
            self.server.closing.wait()
            return
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if isinstance(body, str | bytes) else body:
            self.wfile.write(piece.encode() if isinstance(piece, str) else piece)

    def log_message(self, *_):
        pass
