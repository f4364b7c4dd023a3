"""Scans that are killed, repeated, shared out and merged."""

import json
import lzma
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from conftest import EYELID, PERSON, command, eyelid, ffmpeg, probe, recording
from PIL import Image

VISITS = [8, 19, 47, 95, 139]


@pytest.fixture(scope="module")
def long_film(tmp_path_factory):
    """150 s. One person sits throughout, and another crosses for 3 s at each of VISITS."""
    path = tmp_path_factory.mktemp("long") / "long.mp4"
    since = "+".join(f"between(t,{start},{start + 2.9})*(t-{start})" for start in VISITS)
    during = "+".join(f"between(t,{start},{start + 2.9})" for start in VISITS)
    graph = (
        "color=gray:s=20x15:r=5:d=150,noise=c0s=70,scale=320:240,"
        f"drawbox=270:170:24:50:{PERSON}:fill[wall];color={PERSON}:s=30x60:r=5:d=150[it];"
        f"[wall][it]overlay=x='20+80*({since})':y=30:enable='{during}'"
    )
    ffmpeg("-filter_complex", graph, "-g", "5", "-bf", "0", "-pix_fmt", "yuv420p", path)
    return path


def cut(film, folder, name_at, *options):
    """Into segments of ten seconds."""
    folder.mkdir(parents=True, exist_ok=True)
    ffmpeg(
        "-i",
        film,
        *(options or ["-c", "copy"]),
        "-f",
        "segment",
        "-segment_time",
        "10",
        "-reset_timestamps",
        "1",
        folder / "%02d.mp4",
    )
    for path in sorted(folder.glob("??.mp4")):
        named = folder / name_at(*divmod(10 * int(path.stem), 60))
        named.parent.mkdir(parents=True, exist_ok=True)
        path.rename(named)


def channel(name):
    return lambda minute, second: f"{name}_2024050110{minute:02}{second:02}.mp4"


def story(run):
    """Each event's camera, the second of the hour at which it starts, and its length."""
    return [
        (
            event["camera"],
            60 * int(event["start_time"][14:16]) + float(event["start_time"][17:23]),
            "still" if event.get("still") else round(event["end_s"] - event["start_s"], 1),
        )
        for event in run.events
    ]


def told_of(camera):
    return [(camera, 0, "still"), *((camera, start, 2.8) for start in VISITS)]


def assert_has_just_its_media(run):
    named = [event[kind] for event in run.events for kind in ("snapshot", "clip") if event[kind]]
    present = [
        str(path.relative_to(run.out))
        for kind in ("snapshots", "clips")
        for path in (run.out / kind).glob("*")
    ]
    assert sorted(present) == sorted(named)
    assert all(event["snapshot"] for event in run.events)


def test_consecutive_segments_are_one_stream_and_two_cameras_never_are(scan, long_film, tmp_path):
    cut(long_film, tmp_path / "nvr", channel("D01"))
    cut(
        long_film,
        tmp_path / "nvr",
        channel("D02"),
        "-c:v",
        "libx265",
        "-preset",
        "ultrafast",
        "-x265-params",
        "log-level=none:keyint=5:open-gop=0:bframes=0",
    )
    run = scan(tmp_path / "nvr", "--jobs", "2")
    assert story(run) == told_of("nvr D01") + told_of("nvr D02")
    for event in (run.events[2], run.events[8]):
        assert (event["start_s"], event["runs_on"], len(event["subjects"])) == (9, True, 1)
        assert float(probe(run.out / event["clip"])["duration"]) == pytest.approx(7, abs=0.5)
        (again,) = (
            event
            for event in scan(run.out / event["clip"], out=tmp_path / event["camera"]).events
            if "still" not in event
        )
        assert [again["start_s"], again["end_s"]] == pytest.approx([2, 4.8], abs=0.1)
    frames = [image["frames_processed"] for image in run.read("detections")["images"]]
    assert frames == [list(range(50))] * 30


def test_segments_join_by_frigates_folders_or_by_running_stamps_but_not_over_a_gap(
    scan, long_film, tmp_path
):
    cut(
        long_film,
        tmp_path / "frigate",
        lambda minute, second: f"2024-05-01/10/door/{minute:02}.{second:02}.mp4",
    )
    run = scan(tmp_path / "frigate")
    assert story(run) == told_of("door")
    (tmp_path / "frigate/2024-05-01/10/door/00.10.mp4").unlink()
    starts = [
        start
        for _, start, length in story(scan(tmp_path / "frigate", out=tmp_path / "gap"))
        if length != "still"
    ]
    assert starts == pytest.approx([8, 20, 47, 95, 139], abs=0.3)
    (tmp_path / "ts").mkdir()
    ffmpeg(
        "-i",
        long_film,
        "-c",
        "copy",
        "-f",
        "segment",
        "-segment_time",
        "10",
        tmp_path / "ts/part%d.ts",
    )
    assert len(scan(tmp_path / "ts", out=tmp_path / "stamps").events) == len(told_of("ts"))


@pytest.mark.parametrize("gate", ["off", "learned"])
def test_a_growing_recording_is_one_story(scan, long_film, tmp_path, gate):
    cut(long_film, tmp_path / "all", channel("ch1"))
    (tmp_path / "nvr").mkdir()
    segments = sorted((tmp_path / "all").iterdir())
    for first, end in ((0, 1), (1, 2), (2, 13), (13, 15)):
        for segment in segments[first:end]:
            segment.rename(tmp_path / "nvr" / segment.name)
        run = scan(tmp_path / "nvr", gate=gate)
        assert run.summary["frames"]["analysed"] == 50 * (end - first)
    visits = [(camera, start) for camera, start, length in story(run) if length != "still"]
    assert visits == [("nvr ch1", pytest.approx(start, abs=0.5)) for start in VISITS]
    assert len(run.events) == len(VISITS) + 1
    assert_has_just_its_media(run)


def test_a_segment_that_comes_late_joins_both_its_neighbours(scan, long_film, tmp_path):
    cut(long_film, tmp_path / "nvr", channel("ch1"))
    late = (tmp_path / "nvr/ch1_20240501100010.mp4").rename(tmp_path / "ch1_20240501100010.mp4")
    scan(tmp_path / "nvr")
    late.rename(tmp_path / "nvr" / late.name)
    run = scan(tmp_path / "nvr")
    assert story(run) == told_of("nvr ch1")
    assert_has_just_its_media(run)


def test_a_visit_across_a_seam_is_merged_from_the_scan_that_has_both_sides(
    scan, long_film, tmp_path
):
    cut(long_film, tmp_path / "nvr", channel("ch1"))
    segments = sorted((tmp_path / "nvr").iterdir())

    def some(first, end):
        return scan(*segments[first:end], "--camera", "door", out=tmp_path / f"{first}-{end}").out

    three = some(0, 3)
    for lone in (some(1, 2), some(2, 3)):
        merged = eyelid("merge", lone, three, out=tmp_path / f"merged-{lone.name}")
        assert story(merged) == told_of("door")[:3]
    assert "overlapping parts" in command("merge", three, some(1, 4), cwd=tmp_path).stderr


def test_scans_of_parts_merge_into_the_whole(scan, long_film, tmp_path):
    film = shutil.copy(long_film, tmp_path / "2024-05-01 10.00.00.mp4")

    def part(*options):
        return scan(film, "--camera", "door", *options, out=tmp_path / "".join(options)).out

    def visits(*parts):
        merged = eyelid("merge", *parts, out=tmp_path / f"merged-{len(parts)}")
        assert_has_just_its_media(merged)
        assert merged.summary["files"]["listed"] == 1
        return [told for told in story(merged) if told[2] != "still"]

    start, rest = part("--to", "30"), part("--from", "30", "--to", "60")
    assert visits(rest, start) == told_of("door")[1:4]
    assert visits(part("--from", "200"), part("--to", "12"), start) == told_of("door")[1:3]
    ends = eyelid("merge", start, part("--from", "60", "--to", "100"), out=tmp_path / "ends").out
    shutil.rmtree(tmp_path / "merged-2")
    assert visits(ends, rest) == told_of("door")[1:5]
    refused = command("merge", start, part("--from", "25", "--to", "40"), cwd=tmp_path)
    assert (refused.returncode, "overlapping parts" in refused.stderr) == (2, True)


@pytest.fixture(scope="module")
def archive(long_film, card, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    for number in (1, 2):
        cut(long_film, folder / "nvr", channel(f"ch{number}"))
    (folder / "porch").mkdir()
    shutil.copy(long_film, folder / "porch/2024-05-01 10.00.00.mp4")
    for number in (1, 2):
        shutil.copytree(card, folder / f"card{number}")
    return folder


@pytest.fixture(scope="module")
def whole(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    run = eyelid("scan", archive, "--teacher", "demo", "--gate", "off", out=folder / "out")
    assert len(run.events) == 3 * 6 + 2 * 4
    return run


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_a_scan_killed_at_random_loses_and_doubles_nothing(scan, archive, whole, tmp_path, jobs):
    out = tmp_path / "out"
    arguments = [
        EYELID,
        "scan",
        archive,
        "--teacher",
        "demo",
        "--gate",
        "off",
        "--jobs",
        jobs,
        "--out",
        out,
    ]
    chance = random.Random(jobs)
    for _ in range(4):
        with subprocess.Popen(
            arguments, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL
        ) as process:
            assert process.stderr.readline().startswith(b"Looking for")
            time.sleep(chance.uniform(0.05, 0.25) * whole.summary["seconds"]["wall"])
            process.kill()
    run = scan(archive, "--jobs", jobs)
    assert (run.status, story(run)) == (0, story(whole))
    assert run.read("detections")["images"] == whole.read("detections")["images"]
    assert (
        run.summary["frames"]["taught"]
        < run.summary["all_runs"]["taught"]
        == whole.summary["frames"]["taught"]
    )
    assert_has_just_its_media(run)


def test_a_merge_does_not_repeat_that_a_shard_was_empty(scan, film, tmp_path):
    shards = [scan(film, "--shard", f"{i}/2", out=tmp_path / str(i)) for i in (1, 2)]
    assert [len(shard.summary["notices"]) for shard in shards].count(1) == 1
    merged = eyelid("merge", *[shard.out for shard in shards], out=tmp_path / "merged")
    assert (merged.status, merged.summary["notices"], len(merged.events)) == (0, [], 1)


def test_four_shards_under_gnu_parallel_merge_into_the_whole(archive, whole, tmp_path):
    job = [EYELID, "scan", archive, "--teacher", "demo", "--gate", "off", "--shard", "{}/4"]
    parallel = [
        Path(sys.prefix) / "bin/parallel",
        "--will-cite",
        "--quote",
        *job,
        ":::",
        "1",
        "2",
        "3",
        "4",
    ]
    subprocess.run(
        parallel,
        cwd=tmp_path,
        check=True,
        env=os.environ
        | {"PARALLEL_HOME": str(tmp_path), "PATH": f"{sys.prefix}/bin:/usr/bin:/bin"},
    )
    shards = sorted(tmp_path.glob("eyelid-out-?-of-4"))
    merged = eyelid("merge", *shards, shards[0], out=tmp_path / "merged")
    assert (merged.status, merged.read("events")) == (0, whole.read("events"))
    assert merged.read("detections") == whole.read("detections")
    assert merged.summary["files"] == whole.summary["files"]
    assert_has_just_its_media(merged)
    partial = eyelid("merge", *shards[1:], out=tmp_path / "partial")
    assert (partial.status, partial.summary["state"]) == (1, "interrupted")
    assert "missing, with all their cameras: 1/4" in partial.stdout


def fill_card(folder, picture, occupied, count=3):
    """Pictures of one size and date, which differ only in content."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        image = Image.open(picture) if number in occupied else Image.new("RGB", (320, 240), "gray")
        image.putpixel((0, 0), (number, len(folder.name), min(occupied)))
        image.save(folder / f"IMG_{number:04}.BMP")
        os.utime(folder / f"IMG_{number:04}.BMP", (1e9, 1e9))


def files_of(run):
    return [event["file"] for event in run.events]


def test_a_second_run_does_only_new_files_and_knows_them_by_content(scan, picture, tmp_path):
    cards = tmp_path / "cards"
    fill_card(cards / "north", picture, {1})
    assert files_of(scan(cards)) == ["north/IMG_0001.BMP"]
    fill_card(cards / "east", picture, {2})
    (cards / "north").rename(cards / "north-west")
    run = scan(cards)
    assert files_of(run) == ["east/IMG_0002.BMP", "north-west/IMG_0001.BMP"]
    assert (run.summary["frames"]["taught"], run.summary["files"]["earlier"]) == (3, 3)

    fill_card(cards / "east", picture, {3})
    run = scan(cards)
    assert files_of(run) == ["east/IMG_0003.BMP", "north-west/IMG_0001.BMP"]
    (aside,) = json.loads((run.out / "replaced/events.json").read_text())["events"]
    assert aside["file"] == "east/IMG_0002.BMP"
    assert (run.out / "replaced" / aside["snapshot"]).exists()

    assert "different scan" in scan(cards / "east").stderr
    shutil.rmtree(cards / "east")
    run = scan(cards)
    assert (run.status, run.summary["frames"]["taught"], len(run.events)) == (0, 0, 2)
    assert_has_just_its_media(run)
    assert files_of(scan(cards, "--rescan")) == ["north-west/IMG_0001.BMP"]


def test_merged_shards_count_each_archives_ignored_files_once(scan, picture, tmp_path):
    parts = []
    for name in ("north", "south"):
        fill_card(tmp_path / name / "site", picture, {1})
        (tmp_path / name / "site/notes.txt").write_text("The battery was changed.")
        parts += [
            scan(tmp_path / name, "--shard", f"{number}/2", out=tmp_path / f"{name}{number}").out
            for number in (1, 2)
        ]
    assert eyelid("merge", *parts, out=tmp_path / "merged").summary["files"]["ignored"] == 2


def test_shards_that_saw_other_cameras_are_not_taken_for_the_whole(scan, picture, tmp_path):
    def shard(number):
        return scan(
            tmp_path / "cards", "--shard", f"{number}/2", out=tmp_path / f"part{number}"
        ).out

    fill_card(tmp_path / "cards/site1", picture, {1})
    parts = [shard(1), shard(2)]
    (tmp_path / "cards/site1").rename(tmp_path / "cards/site2")
    shard(1)
    stale = eyelid("merge", *parts, out=tmp_path / "merged")
    assert (stale.status, "Run each shard again" in stale.stdout) == (1, True)
    shard(2)
    merged = eyelid("merge", *parts, out=tmp_path / "merged")
    assert (merged.status, files_of(merged)) == (0, ["site2/IMG_0001.BMP"])


@pytest.mark.parametrize("ending", [".ts", " done.ts"])
def test_a_video_that_has_grown_is_taken_up_near_its_old_end(scan, long_film, tmp_path, ending):
    ffmpeg("-i", long_film, "-c", "copy", tmp_path / "whole.ts")
    content = (tmp_path / "whole.ts").read_bytes()
    folder = tmp_path / "door"
    folder.mkdir()
    growing = folder / "2024-05-01 10.00.00.ts"
    growing.write_bytes(content[: len(content) * 9 // 10 // 188 * 188])
    assert len(scan(folder, "--camera", "door").events) == len(VISITS)
    shutil.copytree(tmp_path / "out", tmp_path / "before")
    growing.rename(folder / (growing.stem + ending)).write_bytes(content)
    run = scan(folder, "--camera", "door")
    assert story(run) == told_of("door")
    assert run.summary["frames"]["analysed"] < 150
    assert_has_just_its_media(run)
    if ending == ".ts":
        merged = eyelid("merge", tmp_path / "before", run.out, out=tmp_path / "merged")
        assert story(merged) == told_of("door")


def test_paths_are_from_the_root_given_and_separate_scans_merge(scan, picture, tmp_path):
    for site, occupied in (("a", 1), ("b", 2)):
        fill_card(tmp_path / site / "card", picture, {occupied})
    first = scan(tmp_path / "a/card", "--relative-to", tmp_path, out=tmp_path / "first")
    assert files_of(first) == ["a/card/IMG_0001.BMP"]
    assert (
        "must hold all the footage" in scan(tmp_path / "a", "--relative-to", tmp_path / "b").stderr
    )
    second = scan(tmp_path / "b/card", out=tmp_path / "second")
    merged = eyelid("merge", first.out, second.out, out=tmp_path / "merged")
    assert [(event["camera"], event["file"]) for event in merged.events] == [
        ("card", "a/card/IMG_0001.BMP"),
        ("card (2)", "b/card/IMG_0002.BMP"),
    ]
    other = scan(tmp_path / "b/card", "--find", "dog", out=tmp_path / "dogs")
    assert "cannot be merged" in command("merge", first.out, other.out, cwd=tmp_path).stderr


@pytest.mark.parametrize("links", [[], ["--sort-links"]])
def test_pictures_are_sorted_and_the_originals_left_alone(scan, picture, tmp_path, links):
    card = tmp_path / "card"
    fill_card(card, picture, {2}, 2)
    before = {path: path.read_bytes() for path in card.iterdir()}
    for _ in range(2):
        run = scan(card, "--sort", card / "sorted", *links)
    assert run.summary["files"]["listed"] == 2
    found = {str(path.relative_to(card / "sorted")): path for path in card.glob("sorted/*/*")}
    assert sorted(found) == ["empty/IMG_0001.BMP", "person/IMG_0002.BMP"]
    assert found["person/IMG_0002.BMP"].is_symlink() == bool(links)
    assert found["person/IMG_0002.BMP"].read_bytes() == before[card / "IMG_0002.BMP"]
    assert {path: path.read_bytes() for path in before} == before
    assert "holds other things" in scan(card, "--sort", card).stderr
    other = scan(card, "--sort", card / "sorted", "--find", "dog", out=tmp_path / "dogs")
    assert (other.status, "sorted with another" in other.stderr) == (2, True)


def test_only_pictures_with_nothing_sure_are_sorted_as_empty(scan, picture, tmp_path):
    card, folder = tmp_path / "card", tmp_path / "sorted"
    fill_card(card, picture, {1})
    sights = [("1", 0.9), ("2", 0.9), ("2", 0.15)]
    images = [
        {
            "file": f"IMG_{number:04}.BMP",
            "detections": [{"category": category, "conf": score, "bbox": [0.4, 0.4, 0.2, 0.2]}],
        }
        for number, (category, score) in enumerate(sights, 1)
    ]
    teacher = recording(tmp_path / "md.json", ["deer", "malay civet"], images)
    for _ in range(2):
        scan(card, "--sort", folder, teacher=teacher)
        assert sorted(str(path.relative_to(folder)) for path in folder.glob("*/*")) == [
            "deer/IMG_0001.BMP",
            "empty/IMG_0003.BMP",
            "other/IMG_0002.BMP",
        ]
        # Release 0.6.0 put it there.
        (folder / "other/IMG_0002.BMP").rename(folder / "empty/IMG_0002.BMP")


def test_a_sorting_that_lacks_a_picture_says_so(scan, picture, tmp_path):
    card, folder = tmp_path / "card", tmp_path / "sorted"
    fill_card(card, picture, {2}, 2)
    scan(card)
    (card / "IMG_0002.BMP").unlink()
    run = scan(card, "--sort", folder)
    assert (run.status, "IMG_0002.BMP is gone" in run.stdout) == (1, True)
    (card / "blank.jpg").touch()
    scan(card, "--sort", folder)
    assert (folder / "failed/blank.jpg").exists()


def backdate(folder):
    """Makes the ledger as 0.6.0 wrote it: a file's record had no release before its checksum."""
    with closing(sqlite3.connect(folder / ".eyelid-ledger")) as ledger, ledger:
        for number, record in ledger.execute("SELECT id, record FROM files").fetchall():
            old = record[:-8] + zlib.crc32(record[:-8]).to_bytes(4, "little")
            ledger.execute("UPDATE files SET record = ? WHERE id = ?", (old, number))


def assert_outdated(run, files):
    assert run.summary["files"]["from_earlier_release"] == files
    for text in (run.stdout, str(run.summary["notices"]), (run.out / "report.html").read_text()):
        assert ("from an earlier release" in text) == (files > 0)
        assert (f"{files} files are from an earlier release" in text) == (files > 0)
        assert ("--rescan renews them" in text) == (files > 0)


def test_an_earlier_releases_results_say_so_until_they_are_renewed(scan, picture, film, tmp_path):
    cards = tmp_path / "cards"
    fill_card(cards / "north", picture, {1})
    shutil.copy(film, cards)
    assert_outdated(scan(cards), 0)
    backdate(tmp_path / "out")
    assert_outdated(scan(cards), 4)
    fill_card(cards / "east", picture, {2})
    for _ in range(2):
        mixed = scan(cards)
        assert (mixed.status, len(mixed.events), len(mixed.summary["notices"])) == (0, 3, 1)
        assert_outdated(mixed, 4)
    merged = eyelid("merge", mixed.out, out=tmp_path / "merged")
    assert_outdated(merged, 4)
    fresh = scan(cards / "north", out=tmp_path / "fresh")
    assert_outdated(scan(cards, "--rescan"), 0)
    north = scan(cards / "north", out=tmp_path / "north")
    backdate(north.out)
    assert_outdated(eyelid("merge", north.out, fresh.out, out=tmp_path / "both"), 0)


def test_files_that_an_earlier_release_left_out_by_the_clock_count_as_its_results(scan, card):
    first = scan(card, "--from", "2024-05-01 03:58:00")
    assert first.summary["files"]["read"] == 2
    backdate(first.out)
    assert_outdated(scan(card, "--from", "2024-05-01 03:58:00"), 240)


def test_a_ledger_in_the_first_format_opens(tmp_path):
    (tmp_path / "old").mkdir()
    stored = Path(__file__).parent / "stored"
    (tmp_path / "old/.eyelid-ledger").write_bytes(
        lzma.decompress((stored / "ledger-format-1.xz").read_bytes())
    )
    merged = eyelid("merge", tmp_path / "old", out=tmp_path / "out")
    assert story(merged) == [*told_of("nvr ch1")[:3], ("snaps", 30, 0)]
    assert_outdated(merged, 4)
    assert [subject["direction"] for subject in merged.events[2]["subjects"]] == ["right"]
    assert [len(image["detections"]) for image in merged.read("detections")["images"]] == [
        60,
        60,
        60,
        2,
    ]
