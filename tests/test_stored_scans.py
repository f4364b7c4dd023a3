"""A scan's folder, with its footage, as each released format left it."""

import json
import shutil
import signal
import sqlite3
import subprocess
import tarfile
import time
from contextlib import closing

import pytest
from conftest import EYELID, ROOT, eyelid

CURRENT_FORMAT = 2


def unpack(number, site):
    with tarfile.open(ROOT / f"tests/stored/scan-format-{number}.tar.xz") as stored:
        stored.extractall(site, filter="data")
    return site / "out/.eyelid-ledger"


def repeating(site):
    options = ["--camera", "yard", "--teacher", "demo", "--gate", "motion"]
    return ["scan", site / "footage", "--config", site / "site.toml", *options]


def column(ledger, statement):
    with closing(sqlite3.connect(ledger)) as database, database:
        return [row[0] for row in database.execute(statement)]


def results(out):
    events = json.loads((out / "events.json").read_text())
    del events["root"]
    return events, (out / "events.csv").read_text(), (out / "detections.json").read_text()


@pytest.mark.parametrize("number", [1, CURRENT_FORMAT])
def test_a_repeated_scan_does_no_new_work_and_goes_on_where_it_ended(tmp_path, number):
    ledger = unpack(number, tmp_path)
    events, table, detections = results(ledger.parent)
    again = eyelid(*repeating(tmp_path), out=ledger.parent)
    assert (again.status, again.summary["frames"]["decoded"]) == (0, 0)
    assert results(again.out)[:2] == (events, table)
    assert again.read("detections")["images"] == json.loads(detections)["images"]
    assert all((again.out / event["snapshot"]).exists() for event in again.events)
    assert column(ledger, "PRAGMA user_version") == [CURRENT_FORMAT]
    assert [path.name for path in again.out.glob(".eyelid-ledger*")] == [ledger.name]

    # The person who sits throughout has had their event, so only the last walker is new.
    ids = column(ledger, "SELECT id FROM events ORDER BY id")
    shutil.copytree(tmp_path / "later", tmp_path / "footage", dirs_exist_ok=True)
    longer = eyelid(*repeating(tmp_path), out=ledger.parent)
    assert longer.events[:-1] == events["events"]
    assert longer.events[-1]["zones"] == ["left", "right"]
    assert column(ledger, "SELECT id FROM events ORDER BY id")[:-1] == ids


def test_a_merge_reads_the_first_format_and_leaves_it_alone(tmp_path):
    ledger = unpack(1, tmp_path)
    before = ledger.read_bytes()
    merged = eyelid("merge", ledger.parent, out=tmp_path / "merged")
    assert results(merged.out)[:2] == results(ledger.parent)[:2]
    assert ledger.read_bytes() == before


def test_a_kill_during_the_migration_loses_nothing(tmp_path):
    ledger = unpack(1, tmp_path)
    events = len(results(ledger.parent)[0]["events"])
    doublings = 7
    for _ in range(doublings):
        column(
            ledger,
            """INSERT INTO files SELECT NULL, random() || name, camera, view, place, rank, bytes,
               written, changed, '', complete, settled, record FROM files""",
        )
    command = [EYELID, *repeating(tmp_path), "--out", ledger.parent]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as running:
        while not ledger.with_name(".eyelid-ledger-journal").exists():
            assert running.poll() is None
            time.sleep(0.001)
        running.send_signal(signal.SIGKILL)

    again = eyelid(*repeating(tmp_path), out=ledger.parent)
    assert (again.summary["frames"]["decoded"], len(again.events)) == (0, events << doublings)
    assert column(ledger, "SELECT name FROM sqlite_schema WHERE name LIKE 'old%'") == []


def test_a_later_format_is_refused_and_left_alone(tmp_path):
    ledger = unpack(CURRENT_FORMAT, tmp_path)
    column(ledger, f"PRAGMA user_version = {CURRENT_FORMAT + 1}")
    before = ledger.read_bytes()
    run = eyelid(*repeating(tmp_path), out=ledger.parent)
    assert (run.status, "from a later release" in run.stderr) == (2, True)
    assert ledger.read_bytes() == before
