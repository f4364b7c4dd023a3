"""Fetching the default teacher, against a server on loopback."""

import http.server
import threading

import pytest
from conftest import serving
from models import NAMES, write_model

PINNED = "/facebook/detr-resnet-50/resolve/1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b/config.json"
MAIN = "/facebook/detr-resnet-50/resolve/main/config.json"


class Impostor(http.server.BaseHTTPRequestHandler):
    """Redirects, as the real hub does, and then serves the wrong bytes or an error."""

    def do_GET(self):
        self.server.paths.append(self.path)
        if self.path == "/moved":
            self.send_response(self.server.status)
            self.end_headers()
            self.wfile.write(b"{}")
        else:
            self.send_response(302)
            self.send_header("Location", "/moved")
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("status", "cause", "tries"),
    [(200, "SHA-256 differs", 3), (503, "status 503", 3), (404, "status 404", 1)],
)
def test_a_failed_download_keeps_nothing_and_says_what_to_do(
    scan, film, tmp_path, status, cause, tries
):
    with http.server.HTTPServer(("127.0.0.1", 0), Impostor) as server:
        server.paths, server.status = [], status
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {
            "HF_ENDPOINT": f"http://me:secret@127.0.0.1:{server.server_port}/",
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "no_proxy": "127.0.0.1",
        }
        run = scan(film, teacher="facebook/detr-resnet-50", env=env)
        server.shutdown()
    assert server.paths == [PINNED, "/moved"] * tries + [MAIN, "/moved"] * tries
    assert run.status == 2
    assert cause in run.stderr
    assert "--teacher FOLDER" in run.stderr
    assert "secret" not in run.stderr
    assert [path for path in (tmp_path / "cache").rglob("*") if path.is_file()] == []


def test_a_download_that_breaks_off_is_tried_again(scan, picture, tmp_path):
    model = write_model(tmp_path / "m.onnx", "v8", NAMES).read_bytes()
    # The first promises more than it sends.
    answers = [(200, model[:100], ("Content-Length", len(model))), (429, b""), (200, model)]

    def hub(request):
        return answers.pop(0) if request.path.endswith("/onnx/model.onnx") else (404, b"")

    with serving(hub) as host:
        env = {"HF_ENDPOINT": f"http://{host}", "XDG_CACHE_HOME": str(tmp_path / "cache")}
        run = scan(picture, teacher="me/mine", env=env)
    assert (run.status, len(run.events), answers) == (0, 1, [])
