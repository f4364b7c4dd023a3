"""What the tests of the whole program share: running it, and making footage with FFmpeg."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver

ROOT = Path(__file__).parent.parent
EYELID = ROOT / "build" / os.environ.get("EYELID_PRESET", "release") / "bin" / "eyelid"
TOOLS = ROOT / ".pixi/envs/default/bin"
# The demo's teacher takes this red for a person.
PERSON = "0xc81e48"


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    out: Path

    def read(self, name):
        return json.loads((self.out / f"{name}.json").read_text())

    @property
    def events(self):
        return self.read("events")["events"]

    @property
    def summary(self):
        return self.read("summary")


def eyelid(*arguments, out, env=None):
    done = subprocess.run(
        [EYELID, *arguments, "--out", out],
        capture_output=True,
        errors="replace",
        env=os.environ | (env or {}),
        timeout=900,
        check=False,
    )
    return Run(done.returncode, done.stdout, done.stderr, out)


def command(*arguments, cwd=None):
    """For commands that write no folder of results."""
    return subprocess.run(
        [EYELID, *arguments], capture_output=True, text=True, cwd=cwd, check=False
    )


@contextmanager
def serving(answer):
    """An HTTP server on loopback. `answer` gives a request its status, body and headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, *headers = answer(self)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for header in ({"Content-Length": len(body)} | dict(headers)).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def recording(path, categories, images):
    """Writes MegaDetector results. The categories are numbered from 1."""
    names = {str(number): name for number, name in enumerate(categories, 1)}
    path.write_text(json.dumps({"detection_categories": names, "images": images}))
    return path


def assert_is_the_visit(event, start_s=4.0):
    assert event["start_s"] == pytest.approx(start_s, abs=0.25)
    assert event["end_s"] == pytest.approx(start_s + 1.8, abs=0.25)


def ffmpeg(*arguments):
    subprocess.run([TOOLS / "ffmpeg", "-nostdin", "-v", "error", "-y", *arguments], check=True)


def probe(path):
    command = [TOOLS / "ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.check_output(command))["streams"][0]


@pytest.fixture(autouse=True)
def data(tmp_path_factory, monkeypatch):
    """Each test starts cold, and leaves the user's own data folder alone."""
    home = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return home / "eyelid"


@pytest.fixture
def scan(tmp_path):
    """Scans with the demo's teacher, and no gate to train, unless told otherwise."""

    def run(*arguments, teacher="demo", gate="off", out=tmp_path / "out", env=None):
        return eyelid("scan", *arguments, "--teacher", teacher, "--gate", gate, out=out, env=env)

    return run


@pytest.fixture(scope="module")
def browser():
    programs = Path(sys.prefix) / "bin"
    options = webdriver.FirefoxOptions()
    options.binary_location = str(programs / "FirefoxApp" / "firefox")
    options.add_argument("--headless")
    # Only this protocol makes the viewport as narrow as a phone's.
    options.enable_bidi = True
    options.set_preference("network.manage-offline-status", False)
    # Firefox plays H.264 with the FFmpeg that it finds, which this environment has.
    service = webdriver.FirefoxService(
        str(programs / "geckodriver"),
        env={"LD_LIBRARY_PATH": str(Path(sys.prefix) / "lib"), "HOME": str(Path.home())},
    )
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1280, 1000)
        yield driver


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """Ten seconds at 10 frames a second. A person crosses the top half from 4 s to 6 s."""
    path = tmp_path_factory.mktemp("film") / "film.mp4"
    graph = (
        f"color=gray:s=320x240:r=10:d=10,noise=c0s=20[wall];color={PERSON}:s=30x60:r=10:d=10[it];"
        "[wall][it]overlay=x='20+(t-4)*120':y=30:enable='gte(t,4)*lt(t,6)'"
    )
    ffmpeg("-filter_complex", graph, "-g", "10", "-pix_fmt", "yuv420p", path)
    return path


@pytest.fixture(scope="session")
def picture(film):
    """The person, in the top left quarter."""
    path = film.with_name("picture.jpg")
    ffmpeg("-ss", "4.2", "-i", film, "-frames:v", "1", path)
    return path


@pytest.fixture(scope="session")
def card(tmp_path_factory):
    """240 pictures in changing light, a minute apart. A person is in 150 to 152, and in 201."""
    folder = tmp_path_factory.mktemp("card")
    graph = (
        "color=gray:s=20x15:r=1:d=240,noise=c0s=70,scale=320:240,"
        "eq=brightness='0.1*sin(t/9)':eval=frame,noise=c0s=3:c0f=t[wall];"
        f"color={PERSON}:s=30x60:r=1:d=240[it];"
        "[wall][it]overlay=x='20+mod(t,7)*35':y=130:enable='between(t,150,152)+eq(t,201)'"
    )
    ffmpeg("-filter_complex", graph, "-q:v", "3", "-start_number", "0", folder / "%03d.jpg")
    for path in sorted(folder.iterdir()):
        hour, minute = divmod(int(path.stem), 60)
        path.rename(folder / f"{path.stem} 2024-05-01 {hour:02}.{minute:02}.00.jpg")
    return folder


@pytest.fixture(scope="session")
def skipping(card, tmp_path_factory):
    folder = tmp_path_factory.mktemp("skipping")
    arguments = ["--teacher", "demo", "--recall", "0.9", "--data-dir", folder / "data"]
    return eyelid("scan", card, *arguments, out=folder / "out")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return eyelid("demo", out=folder / "out", env={"XDG_CACHE_HOME": str(folder)})
