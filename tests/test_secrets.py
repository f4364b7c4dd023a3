"""A URL that is given in the wrong place shows its password nowhere. Nothing is contacted."""

import json
import subprocess

import pytest
from conftest import EYELID
from live import EYELID_CAMERA, clean_environment

URLS = [
    "rtsp://admin:Qq1 \"p@s's\\//#%Zz2@127.0.0.1:9/stream2",
    "ffmpeg:rtsp://admin:Qq1,Zz2@127.0.0.1:9/stream2",
    "rtsp:/admin:Qq1Zz2@127.0.0.1:9",
    "127.0.0.1:9/video.cgi?user=admin&pwd=Qq1Zz2",
]


def assert_has_no_password(text):
    assert "qq1" not in text.lower()
    assert "zz2" not in text.lower()


@pytest.mark.parametrize(
    "line",
    [
        "watch --camera URL",
        "watch FILM --camera=URL",
        "watch FILM --hub URL",
        "watch --config URL",
        "watch FILM --find URL",
        "watch FILM --listen URL",
        "watch FILM --token-file URL",
        "watch FILM --fps URL",
        "scan FILM --camera URL",
        "scan --config source.toml",
        "scan --config name.toml",
        "cameras show URL",
        "camera FILM --mqtt mqtt://me@127.0.0.1:9 --mqtt-password-file URL",
    ],
)
def test_a_refusal_shows_no_password(line, film, tmp_path):
    for url in URLS:
        (tmp_path / "source.toml").write_text(f"cameras.a.source = {json.dumps('x:' + url)}")
        (tmp_path / "name.toml").write_text(f"cameras.{json.dumps(url)}.source = 'a.mp4'")
        words = [word.replace("FILM", str(film)).replace("URL", url) for word in line.split()]
        command = [EYELID_CAMERA, *words[1:]] if words[0] == "camera" else [EYELID, *words]
        if words[0] in ("watch", "scan"):
            command += ["--teacher", "demo"]
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env=clean_environment(),
            timeout=60,
        )
        assert done.returncode == 2, done.stderr
        assert_has_no_password(done.stdout + done.stderr)


def test_a_scan_that_goes_on_stores_no_password(scan, film, tmp_path):
    sources = json.dumps([str(film), *(f"x:{url}" for url in URLS)])
    (tmp_path / "home.toml").write_text(f"cameras.porch.source = {sources}")
    run = scan("--config", tmp_path / "home.toml", "--relative-to", "/")
    assert (run.status, len(run.events)) == (1, 1), run.stderr
    assert len(run.summary["files"]["failed"]) == len(URLS)
    assert_has_no_password(run.stdout + run.stderr)
    for path in run.out.iterdir():
        if path.is_file():
            assert b"Qq1" not in path.read_bytes(), path
