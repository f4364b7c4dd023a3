"""The limit on storage, and a disk that fills."""

import errno
import os
import shutil
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from live import (
    Eyelid,
    MjpegServer,
    Program,
    Scene,
    person_in_frames,
    wait_for_visits,
    wait_until,
)


def wait_for_clips(watch, count):
    wait_until(
        lambda: sum(bool(event["clip"]) for event in watch.events()) >= count,
        f"there are {count} clips",
    )
    return watch.events()


def test_over_the_limit_only_our_own_oldest_files_go(tmp_path):
    with ExitStack() as stack:
        scenes = {name: Scene() for name in "abc"}
        urls = {name: stack.enter_context(MjpegServer(scenes[name])).url for name in scenes}
        config = tmp_path / "home.toml"
        config.write_text("".join(f"cameras.{n}.source = '{url}'\n" for n, url in urls.items()))
        arguments = ["watch", "--config", config, "--gate", "motion"]
        with Eyelid(tmp_path / "watch", *arguments) as watch:
            watch.wait_for("watching", *scenes)
            time.sleep(1)
            for scene in scenes.values():
                scene.visit(1.5)
            events = wait_for_clips(watch, 3)
            assert watch.stop() == 0

        folder = watch.data / "live/hub"
        files = [[folder / event[kind] for kind in ("snapshot", "clip")] for event in events]
        sizes = [sum(path.stat().st_size for path in pair) for pair in files]
        strangers = [folder / name for name in ("clips/999.mp4", "snapshots/mine.jpg", "notes")]
        for path in strangers:
            path.write_bytes(bytes(sum(sizes)))
            os.utime(path, (0, 0))
        limit = sum(sizes) - sizes[0] / 2
        with Eyelid(tmp_path / "watch", *arguments, "--keep-gb", f"{limit / 1e9:.9f}") as watch:
            wait_until(lambda: watch.events()[0]["clip"] is None, "the oldest clip goes")
            assert watch.events()[1:] == events[1:]
            assert (watch.events()[0]["id"], watch.events()[0]["snapshot"]) == (
                events[0]["id"],
                None,
            )
            assert watch.call("/" + events[0]["clip"]).status == 404
            assert watch.hub()["storage"]["bytes"] == sum(sizes[1:])
            assert watch.stop() == 0
        assert [[path.exists() for path in pair] for pair in files] == [
            [False, False],
            [True, True],
            [True, True],
        ]
        assert all(path.exists() for path in strangers)


@pytest.fixture
def small_disk(tmp_path):
    """A tmpfs in a mount namespace of its own, so that no kill can leave it mounted.

    Gives its path in there, its path from here, and the words that run a command in there.
    """
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("a small disk needs unshare and nsenter")
    disk = tmp_path / "disk"
    disk.mkdir()
    script = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo ready && exec cat'
    for flags, entering in (("-m", ["-m"]), ("-rm", ["-m", "-U", "--preserve-credentials"])):
        with Program(
            tmp_path / f"unshare{flags}", ["unshare", flags, "sh", "-c", script, disk]
        ) as it:
            if wait_until(lambda: it.log, "the mount is tried").startswith("ready"):
                yield (
                    disk,
                    Path(f"/proc/{it.pid}/root{disk}"),
                    ["nsenter", f"-t{it.pid}", *entering],
                )
                return
    pytest.skip(f"this machine allows no tmpfs, even in a user namespace: {it.log}")


def fill(path):
    with path.open("ab", buffering=0) as file:
        try:
            while True:
                file.write(bytes(4096))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


def test_a_full_disk_loses_no_event_and_mends_once_there_is_room(tmp_path, small_disk):
    disk, from_here, enter = small_disk
    scene = Scene()
    with MjpegServer(scene) as source:
        arguments = ["watch", source.url, "--camera", "porch", "--gate", "motion"]
        watch = Eyelid(tmp_path / "watch", *arguments, data=disk / "data")
        watch.command[:0] = enter
        with watch:
            watch.wait_for("watching", "porch")
            time.sleep(1)
            fill(from_here / "filler")
            scene.visit()
            (event,) = wait_for_visits(watch, "porch", scene.visits)
            wait_until(
                lambda: "No space" in " ".join(watch.hub()["problems"]), "the disk is blamed"
            )
            assert watch.call("/health").status == 503

            (from_here / "filler").unlink()
            scene.visit()
            wait_for_visits(watch, "porch", scene.visits)
            wait_until(lambda: watch.events()[-1]["clip"], "the second visit has a clip")
            wait_until(lambda: watch.call("/health").status == 200, "all is well again")
            assert all(end < scene.visits[0][0] for _, end in watch.blind("porch"))

            watch.restart()
            events = wait_for_visits(watch, "porch", scene.visits)
            assert events[0]["id"] == event["id"]
            for event in events:
                assert person_in_frames(watch.get(event["snapshot"])) == [True]
            assert any(person_in_frames(watch.get(events[-1]["clip"])))
