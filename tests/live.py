"""What the tests of live cameras share: the programs, real servers on loopback, and a scene.

Whatever runs is a context manager: it starts on entry, and is gone on exit.
"""

import base64
import hashlib
import http.client
import itertools
import json
import os
import random
import re
import select
import socket
import socketserver
import struct
import subprocess
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.message import Message as Headers
from functools import cache
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any, Self

import paho.mqtt.client as mqtt
from conftest import EYELID, PERSON, ROOT, TOOLS, ffmpeg

EYELID_CAMERA = EYELID.with_name("eyelid-camera")
MEDIAMTX = ROOT / ".pixi/envs/test/bin/mediamtx"
MOSQUITTO = ROOT / ".pixi/envs/default/sbin/mosquitto"
HOST = "127.0.0.1"
PASSWORD = "p@ss#%/1"
BROKER_PASSWORD = "br0k:er@?%/2"
FPS = 10

type Json = dict[str, Any]
type Argument = str | Path

_programs: list["Program"] = []


def wait_until[T](condition: Callable[[], T | None], what: str, timeout: float = 60) -> T:
    """Returns the condition's first true value. Gives up early if Eyelid has died unasked."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        dead = [program for program in _programs if program.has_crashed()]
        if dead or time.monotonic() > deadline:
            why = f"{dead[0].name} exited with {dead[0].process.poll()}" if dead else "timed out"
            raise AssertionError(f"Waiting until {what}: {why}.\n{logs()}")
        time.sleep(0.1)
    return value


def logs() -> str:
    return "\n".join(f"--- {program.name}\n{program.log[-3000:]}" for program in _programs)


def free_port() -> int:
    """Below the kernel's own range, so that no connection takes it while its server is down."""
    while True:
        port = random.SystemRandom().randrange(10000, 32000)
        with socket.socket() as trial, suppress(OSError):
            trial.bind((HOST, port))
            return port


def is_listening(port: int) -> bool:
    with socket.socket() as trial:
        return trial.connect_ex((HOST, port)) == 0


def clean_environment() -> dict[str, str]:
    """Without the user's own proxies and secrets."""
    unwanted = re.compile(r".*_proxy|EYELID_.*(PASSWORD|TOKEN)|MTX_.*", re.IGNORECASE)
    return {name: value for name, value in os.environ.items() if not unwanted.fullmatch(name)}


def span(entry: Json) -> tuple[float, float]:
    """Of an event or a blind stretch, as `time.time()` counts."""
    start, end = (datetime.fromisoformat(entry[key]) for key in ("start_time", "end_time"))
    return start.timestamp(), end.timestamp()


class Service:
    def start(self) -> None:
        raise NotImplementedError

    def kill(self) -> None:
        raise NotImplementedError

    def restart(self) -> None:
        self.kill()
        self.start()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


# Programs


class Program(Service):
    """A process with a folder of its own. The log holds both outputs, over all its starts."""

    must_stay_up = False

    def __init__(
        self, folder: Path, command: Sequence[Argument], env: dict[str, str] | None = None
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.name = folder.name
        self.command = list(command)
        self.env = env or {}
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def has_crashed(self) -> bool:
        return self.must_stay_up and self.process is not None and self.process.poll() is not None

    def start(self) -> None:
        assert self.process is None, f"{self.name} is running already"
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=clean_environment() | self.env,
            )
        if self not in _programs:
            _programs.append(self)

    def stop(self) -> int:
        """Asks with SIGTERM, and returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process.stdin.close()
            self.process = None

    def __exit__(self, *_: object) -> None:
        self.kill()
        if self in _programs:
            _programs.remove(self)


@dataclass
class Reply:
    status: int
    headers: Headers
    body: bytes

    def json(self) -> Json:
        return json.loads(self.body)


class Eyelid(Program):
    """`eyelid watch` or `eyelid hub`, with its API. The port changes at each start."""

    must_stay_up = True

    def __init__(
        self,
        folder: Path,
        *arguments: Argument,
        teacher: Argument = "demo",
        data: Path | None = None,
        env: dict[str, str] | None = None,
        token: str | None = None,
    ) -> None:
        self.data = data or folder / "data"
        self.token = token
        self.port = 0
        options = ["--teacher", teacher, "--data-dir", self.data, "--listen", f"{HOST}:0"]
        super().__init__(folder, [EYELID, *arguments, *options], env)

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def start(self) -> None:
        def ports() -> list[str]:
            return re.findall(r"Dashboard: http://127\.0\.0\.1:(\d+)\D", self.log)

        (self.folder / "log").touch()
        earlier = len(ports())
        super().start()
        self.port = int(wait_until(lambda: ports()[earlier:], f"{self.name} has a dashboard")[0])

    def call(
        self,
        path: str,
        method: str = "GET",
        body: Json | bytes | None = None,
        headers: dict[str, str] | None = None,
    ) -> Reply:
        """Sends the path exactly as given, through no proxy, and with no token of its own."""
        if body is not None:
            headers = {"Content-Type": "application/json"} | (headers or {})
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
        connection = http.client.HTTPConnection(HOST, self.port, timeout=60)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        except OSError as error:
            raise AssertionError(f"{method} {path}: {error}\n{logs()}") from error
        finally:
            connection.close()

    def get(self, path: str) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        reply = self.call("/" + path.removeprefix("/"), headers=headers)
        assert reply.status == 200, f"GET {path}: {reply.status} {reply.body!r}"
        return reply.body

    def hub(self) -> Json:
        return json.loads(self.get("/api/cameras"))["hub"]

    def cameras(self) -> dict[str, Json]:
        listed = json.loads(self.get("/api/cameras"))["cameras"]
        return {camera["name"]: camera for camera in listed}

    def camera(self, name: str) -> Json:
        return self.cameras()[name]

    def events(self, camera: str | None = None) -> list[Json]:
        listed = json.loads(self.get("/api/events"))["events"]
        return [event for event in listed if camera in (None, event["camera"])]

    def blind(self, camera: str) -> list[tuple[float, float]]:
        listed = json.loads(self.get("/api/events"))["blind"]
        return [span(stretch) for stretch in listed if stretch["camera"] == camera]

    def was_blind(self, camera: str, start: float, end: float) -> bool:
        """Throughout that time."""
        return any(since <= start and end <= until for since, until in self.blind(camera))

    def wait_for(self, state: str, *names: str) -> None:
        def reached() -> bool:
            cameras = self.cameras()
            return all(name in cameras and cameras[name]["state"] == state for name in names)

        wait_until(reached, f"{self.name} has {', '.join(names)} as {state}")


class Camera(Program):
    """`eyelid-camera`."""

    must_stay_up = True

    def __init__(
        self,
        folder: Path,
        *arguments: Argument,
        data: Path | None = None,
        env: dict[str, str] | None = None,
    ) -> None:
        self.data = data or folder / "data"
        super().__init__(folder, [EYELID_CAMERA, *arguments, "--data-dir", self.data], env)


# The broker


def make_certificate(folder: Path, name: str = f"IP:{HOST}") -> Path:
    """Writes a new authority, `ca.pem`, and the `server.pem` and `server.key` that it signs."""
    folder.mkdir(parents=True, exist_ok=True)
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2"
    for rest in (
        "-subj /CN=authority -keyout ca.key -out ca.pem",
        "-subj /CN=broker -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key "
        f"-addext subjectAltName={name} -addext basicConstraints=CA:FALSE",
    ):
        command = [TOOLS / "openssl", *request.split(), *rest.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "ca.pem"


class Mosquitto(Program):
    """Lets in only `eyelid` with BROKER_PASSWORD. It forgets everything when it is restarted."""

    def __init__(self, folder: Path, tls: bool = False, certified: str = f"IP:{HOST}") -> None:
        super().__init__(folder, [MOSQUITTO, "-c", "mosquitto.conf"])
        self.port = free_port()
        self.authority = make_certificate(folder, certified) if tls else None
        self.password_file = folder / "password"
        self.password_file.write_text(BROKER_PASSWORD + "\n")
        subprocess.run(
            [TOOLS / "mosquitto_passwd", "-b", "-c", folder / "users", "eyelid", BROKER_PASSWORD],
            check=True,
            capture_output=True,
        )
        # Started by root it would become nobody, who cannot read this folder.
        config = f"user root\npassword_file users\nlistener {self.port} {HOST}\n"
        if tls:
            config += "certfile server.pem\nkeyfile server.key\n"
        (folder / "mosquitto.conf").write_text(config)

    def url(self, password: str | None = None, port: int | None = None) -> str:
        login = "eyelid" if password is None else f"eyelid:{password}"
        return f"{'mqtts' if self.authority else 'mqtt'}://{login}@{HOST}:{port or self.port}"

    def options(self, port: int | None = None) -> list[Argument]:
        """What `eyelid` and `eyelid-camera` need to get in. The port may be a relay's."""
        options = ["--mqtt", self.url(port=port), "--mqtt-password-file", self.password_file]
        return options + (["--mqtt-ca", self.authority] if self.authority else [])

    def start(self) -> None:
        super().start()
        wait_until(lambda: is_listening(self.port), "Mosquitto listens")


@dataclass
class Message:
    topic: str
    payload: bytes
    retained: bool
    qos: int
    time: float


@dataclass
class Letter:
    """A message between a camera and its hub. Fields point into `attached` as [start, size]."""

    fields: Json
    attached: bytes = b""

    @classmethod
    def read(cls, payload: bytes) -> Self:
        (length,) = struct.unpack_from("<I", payload, 8)
        return cls(json.loads(payload[12 : 12 + length]), payload[12 + length :])

    def seal(self) -> bytes:
        text = json.dumps(self.fields, separators=(",", ":")).encode()
        rest = struct.pack("<I", len(text)) + text + self.attached
        return b"EyL\x01" + struct.pack("<I", zlib.crc32(rest)) + rest


class Subscriber(Service):
    """Keeps every message, and subscribes again when the broker returns."""

    def __init__(self, broker: Mosquitto, topic: str = "#") -> None:
        self.broker = broker
        self.messages: list[Message] = []
        self._subscribed = threading.Event()
        self._client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        self._client.username_pw_set("eyelid", BROKER_PASSWORD)
        self._client.reconnect_delay_set(0.1, 0.1)
        if broker.authority:
            self._client.tls_set(str(broker.authority))
        self._client.on_connect = lambda client, *_: client.subscribe(topic, qos=1)
        self._client.on_subscribe = lambda *_: self._subscribed.set()
        self._client.on_message = lambda _client, _data, got: self.messages.append(
            Message(got.topic, got.payload, got.retain, got.qos, time.time())
        )

    def start(self) -> None:
        self._client.connect(HOST, self.broker.port)
        self._client.loop_start()
        wait_until(self._subscribed.is_set, "the subscriber is in")

    def kill(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()

    def publish(self, topic: str, payload: bytes | str, retain: bool = False) -> None:
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(60)

    def send(self, topic: str, payload: str) -> None:
        """It is lost if the broker is away."""
        self._client.publish(topic, payload)

    def payloads(self, topic: str) -> list[bytes]:
        """The topic may have wildcards."""
        return [m.payload for m in self.messages[:] if mqtt.topic_matches_sub(topic, m.topic)]

    def letters(self, topic: str, kind: str) -> list[Letter]:
        """The sound messages of one `type` on a camera's up or down topic."""
        sound = [p for p in self.payloads(topic) if p[4:8] == struct.pack("<I", zlib.crc32(p[8:]))]
        letters = [Letter.read(payload) for payload in sound if len(payload) > 12]
        return [letter for letter in letters if letter.fields.get("type") == kind]

    def last(self, topic: str) -> bytes | None:
        return next(reversed(self.payloads(topic)), None)

    def wait_for(self, topic: str, payload: bytes) -> None:
        wait_until(lambda: self.last(topic) == payload, f"{topic} is {payload!r}")


class Tag(Service):
    """A collar, as an ESPresense in the porch and an OpenMQTTGateway in the shed report it."""

    ADDRESS = "AA:BB:CC:00:11:22"
    NEAR_DBM, FAR_DBM = -55, -80

    def __init__(self, client: Subscriber) -> None:
        self.client = client
        self.near = False
        self._killed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._report, daemon=True).start()

    def kill(self) -> None:
        self._killed.set()

    def _report(self) -> None:
        noise = random.Random(1)
        while not self._killed.wait(0.15):
            for topic, name in (
                ("espresense/devices/rex/porch", "rex"),
                (f"home/shed/BTtoMQTT/{self.ADDRESS.replace(':', '')}", self.ADDRESS),
            ):
                rssi = (self.NEAR_DBM if self.near else self.FAR_DBM) + noise.gauss(0, 2)
                self.client.send(topic, json.dumps({"id": name, "rssi": round(rssi, 2)}))


# Footage


def make_film(path: Path, seconds: float, x: str = "0", when: str = "0") -> Path:
    """A wall, and a person with feet at 0.375 wherever and whenever FFmpeg's expressions say."""
    graph = (
        f"color=gray:s=20x16:r={FPS}:d={seconds},noise=c0s=50,scale=320:240,setsar=1,"
        f"noise=c0s=3:c0f=t[wall];color={PERSON}:s=30x60:r={FPS}:d={seconds}[it];"
        f"[wall][it]overlay=x='{x}':y=30:enable='{when}'"
    )
    encoding = ["-preset", "ultrafast", "-crf", "15", "-g", str(FPS), "-pix_fmt", "yuv420p"]
    ffmpeg("-filter_complex", graph, *encoding, path)
    return path


def jpegs(film: Path, size: str) -> list[bytes]:
    command = [TOOLS / "ffmpeg", "-nostdin", "-v", "error", "-i", film, "-s", size, "-q:v", "4"]
    joined = subprocess.check_output([*command, "-f", "mjpeg", "-"])
    return [picture + b"\xff\xd9" for picture in joined.split(b"\xff\xd9")[:-1]]


@cache
def _pacing(side: str | None, size: str) -> list[bytes]:
    """Two seconds that can be looped: of a person who keeps to one side, or of nobody."""
    x = f"{200 if side == 'right' else 10}+70*abs(t-1)"
    with tempfile.TemporaryDirectory() as folder:
        return jpegs(make_film(Path(folder) / "film.mp4", 2, x, "1" if side else "0"), size)


class Scene:
    """A view that a test directs, so that it knows the true time of each visit.

    Any number of servers can show it at once, each at one of its `sizes`.
    """

    def __init__(self, sizes: Sequence[str] = ("320x240",)) -> None:
        self.visits: list[tuple[float, float]] = []
        self._sizes = sizes
        self._paces = {
            (side, size): _pacing(side, size) for side in (None, "left", "right") for size in sizes
        }
        self._side: str | None = None
        self._entered = 0.0
        self._film: tuple[float, dict[str, list[bytes]]] | None = None

    def enter(self, side: str = "left") -> None:
        self._side, self._entered = side, time.time()

    def leave(self) -> None:
        self._side = None
        self.visits.append((self._entered, time.time()))

    def visit(self, seconds: float = 2, side: str = "left") -> None:
        self.enter(side)
        time.sleep(seconds)
        self.leave()

    def play(self, film: Path) -> float:
        """Shows one of `make_film`'s in place of the wall, and returns when it began."""
        pictures = {size: jpegs(film, size) for size in self._sizes}
        self._film = (time.time(), pictures)
        return self._film[0]

    def picture(self, size: str, moment: float) -> bytes:
        if self._film:
            began, pictures = self._film
            if 0 <= (index := int((moment - began) * FPS)) < len(pictures[size]):
                return pictures[size][index]
        pictures = self._paces[self._side, size]
        return pictures[int(moment * FPS) % len(pictures)]

    @staticmethod
    def ticks() -> Iterator[float]:
        """Waits for each frame's moment. It catches up when late, so that time stamps stay true."""
        moment = time.time()
        while True:
            yield moment
            moment += 1 / FPS
            time.sleep(max(0, moment - time.time()))


def person_in_frames(media: bytes) -> list[bool]:
    """Decodes a clip at FPS, or a picture, and fails on any damage."""
    width, height = 32, 24
    timing = "" if media.startswith(b"\xff\xd8") else f"fps={FPS},"
    with tempfile.NamedTemporaryFile() as file:
        file.write(media)
        file.flush()
        command = [TOOLS / "ffmpeg", "-nostdin", "-v", "error", "-xerror", "-i", file.name]
        command += ["-vf", f"{timing}scale={width}:{height}", "-pix_fmt", "rgb24"]
        done = subprocess.run([*command, "-f", "rawvideo", "-"], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b""), done.stderr
    size = width * height * 3
    frames = [done.stdout[at : at + size] for at in range(0, len(done.stdout), size)]
    return [
        sum(red - green > 120 for red, green in zip(frame[::3], frame[1::3], strict=True)) >= 3
        for frame in frames
    ]


def assert_events_are_visits(events: list[Json], visits: list[tuple[float, float]]) -> None:
    """One event for each visit, at its true time. The slack is for rechecks and a busy machine."""
    origin = visits[0][0]
    found, true = (
        [(round(start - origin, 1), round(end - origin, 1)) for start, end in spans]
        for spans in (map(span, events), visits)
    )
    assert len(found) == len(true), f"Events {found}, visits {true}\n{logs()}"
    for (start, end), (entered, left) in zip(found, true, strict=True):
        is_true = abs(start - entered) < 2 and -3 < end - left < 2
        assert is_true, f"Events {found}, visits {true}\n{logs()}"


def wait_for_visits(hub: Eyelid, camera: str, visits: list[tuple[float, float]]) -> list[Json]:
    """Waits until the last visit's event is over, and checks that none is lost or doubled."""

    def finished() -> list[Json] | None:
        events = hub.events(camera)
        caught_up = events and span(events[-1])[1] > visits[-1][0] - 1
        return events if caught_up and not any(event.get("open") for event in events) else None

    events = wait_until(finished, f"the last visit to {camera} is over")
    assert_events_are_visits(events, visits)
    return events


# Servers of video


class MediaMtx(Program):
    """An RTSP server. Anyone may publish, but only `admin` with PASSWORD may read."""

    def __init__(self, folder: Path, tls: bool = False) -> None:
        super().__init__(folder, [MEDIAMTX, "mediamtx.yml"])
        self.port = free_port()
        self.tls_port = free_port()
        # A plain password may not have all of these characters.
        digest = base64.b64encode(hashlib.sha256(PASSWORD.encode()).digest()).decode()
        unused = ["api", "metrics", "pprof", "playback", "rtmp", "hls", "webrtc", "srt"]
        config = dict.fromkeys(unused, False) | {
            "rtspAddress": f"{HOST}:{self.port}",
            "rtspTransports": ["tcp"],
            "readTimeout": "60s",
            "writeTimeout": "60s",
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                {"user": "admin", "pass": f"sha256:{digest}", "permissions": [{"action": "read"}]},
            ],
            "paths": {"all_others": {}},
        }
        if tls:
            make_certificate(folder)
            config |= {
                "rtspEncryption": "optional",
                "rtspsAddress": f"{HOST}:{self.tls_port}",
                "rtspServerKey": "server.key",
                "rtspServerCert": "server.pem",
            }
        (folder / "mediamtx.yml").write_text(json.dumps(config))

    def url(self, path: str, password: str | None = PASSWORD, port: int | None = None) -> str:
        """With the password as typed, not encoded. The port may be a relay's."""
        login = "admin" if password is None else f"admin:{password}"
        return f"rtsp://{login}@{HOST}:{port or self.port}/{path}"

    def start(self) -> None:
        super().start()
        wait_until(lambda: is_listening(self.port), "mediamtx listens")


class Publisher(Program):
    """FFmpeg, sending H.264 to mediamtx: a scene at `size`, or a file as it is and in a loop."""

    def __init__(
        self, server: MediaMtx, path: str, source: Scene | Path, size: str = "320x240"
    ) -> None:
        self.server, self.path, self.source, self.size = server, path, source, size
        if isinstance(source, Scene):
            reading = (
                f"-f mjpeg -framerate {FPS} -probesize 32 -threads 1 -i - -c:v libx264 -threads 1 "
                f"-preset ultrafast -tune zerolatency -g {FPS} -vf scale=out_range=tv "
                "-pix_fmt yuv420p"
            ).split()
        else:
            reading = ["-re", "-stream_loop", "-1", "-i", source, "-an", "-c", "copy"]
        target = ["-f", "rtsp", "-rtsp_transport", "tcp", f"rtsp://{HOST}:{server.port}/{path}"]
        command = [TOOLS / "ffmpeg", "-nostdin", "-v", "error", *reading, *target]
        super().__init__(server.folder / f"publisher-{path}", command)

    def start(self) -> None:
        def publications() -> int:
            return self.server.log.count(f"is publishing to path '{self.path}'")

        earlier = publications()
        super().start()
        if isinstance(self.source, Scene):
            threading.Thread(target=self._feed, args=[self.process], daemon=True).start()
        wait_until(lambda: publications() > earlier, f"{self.path} is published")

    def _feed(self, process: subprocess.Popen[bytes]) -> None:
        with suppress(OSError, ValueError):  # The pipe is broken or closed.
            for moment in Scene.ticks():
                process.stdin.write(self.source.picture(self.size, moment))


class Server(Service):
    """Serves each connection in a thread, and keeps its port over a restart."""

    def __init__(self) -> None:
        self.port = free_port()
        self._server: socketserver.ThreadingTCPServer | None = None

    def serve(self, client: socket.socket, killed: threading.Event) -> None:
        raise NotImplementedError

    def start(self) -> None:
        killed = self._killed = threading.Event()

        def handle(client: socket.socket, *_: object) -> None:
            with suppress(OSError):
                self.serve(client, killed)

        class Listener(socketserver.ThreadingTCPServer):
            allow_reuse_address = daemon_threads = True
            request_queue_size = 128

        self._server = Listener((HOST, self.port), handle)
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def kill(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._killed.set()
            self._server = None


class Relay(Server):
    """Passes TCP on to a port, until it is stalled."""

    def __init__(self, target: int) -> None:
        super().__init__()
        self.target = target
        self._stalled = False
        self._stalls = 0

    def stall(self) -> None:
        """Every connection goes silent for good, yet stays open. So do new ones, until `resume`."""
        self._stalled = True
        self._stalls += 1

    def resume(self) -> None:
        self._stalled = False

    def serve(self, client: socket.socket, killed: threading.Event) -> None:
        stalls = self._stalls
        with socket.create_connection((HOST, self.target)) as target:
            while not (self._stalled or self._stalls != stalls or killed.is_set()):
                for source in select.select([client, target], [], [], 0.05)[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    (target if source is client else client).sendall(data)
            killed.wait()


class MjpegServer(Server):
    """Shows a scene over HTTP. `size` may change at any frame, to another of the scene's."""

    def __init__(self, scene: Scene, size: str = "320x240", password: str | None = None) -> None:
        super().__init__()
        self.scene, self.size, self.password = scene, size, password
        self.ticks_per_frame = 1
        self.viewers: set[socket.socket] = set()
        self.frames_sent = 0

    @property
    def url(self) -> str:
        login = f"admin:{self.password}@" if self.password else ""
        return f"http://{login}{HOST}:{self.port}/video.mjpg"

    def serve(self, client: socket.socket, killed: threading.Event) -> None:
        with client.makefile("rb") as request:
            request.readline()
            given = http.client.parse_headers(request)["Authorization"]
        login = base64.b64encode(f"admin:{self.password}".encode()).decode()
        if self.password and given != f"Basic {login}":
            client.sendall(
                b'HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"\r\n'
                b"Content-Length: 0\r\nConnection: close\r\n\r\n"
            )
            return
        client.sendall(
            b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n"
        )
        self.viewers.add(client)
        try:
            self._stream(client, killed)
        finally:
            self.viewers.remove(client)

    def _stream(self, client: socket.socket, killed: threading.Event) -> None:
        for moment in itertools.islice(Scene.ticks(), 0, None, self.ticks_per_frame):
            if killed.is_set():
                return
            picture = self.scene.picture(self.size, moment)
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
            client.sendall(head % len(picture) + picture + b"\r\n")
            self.frames_sent += 1


class Webhook(Server):
    """Answers each POST with `status`. `posts` has those that it accepted."""

    def __init__(self) -> None:
        super().__init__()
        self.url = f"http://{HOST}:{self.port}/hook"
        self.status = 200
        self.posts: list[Json] = []
        self.refused: list[Json] = []

    def serve(self, client: socket.socket, killed: threading.Event) -> None:
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                status = hook.status
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                (hook.posts if status == 200 else hook.refused).append(body)
                self.send_response_only(status)
                self.send_header("Content-Length", "0")
                self.end_headers()

        Handler(client, client.getpeername(), self._server)
