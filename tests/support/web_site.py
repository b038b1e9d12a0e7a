"""A web server on loopback that answers as a test tells it to."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class WebSite(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = {}
        self.requests = []
        self.hanging = threading.Event()
        self.hung_up = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def serve(self, path, body, headers=None, status=200, hang=False):
        """The page's URL. With `hang`, the answer stays unfinished until the client leaves.

        With no status, the server hangs up, as a broken network does.
        """
        self.pages[path] = (status, headers or {}, body, hang)
        return f"http://127.0.0.1:{self.server_port}{path}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        status, headers, body, hang = self.server.pages.get(self.path, (404, {}, b"", False))
        if status is None:
            return
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command == "HEAD":
                return
            self.wfile.write(body)
            if hang:
                self.server.hanging.set()
                self.rfile.read()
        if hang:
            self.server.hung_up.set()

    do_HEAD = do_GET

    def log_message(self, *arguments):
        """The tests read `requests` instead."""
