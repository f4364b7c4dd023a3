"""A scan that fails says why, and never seems to be running still."""

import os
import sqlite3
from contextlib import closing

import pytest
from conftest import command, serving
from test_report import Page

PAGE_BYTES = 4096


def overwrite(ledger, offset):
    with ledger.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * PAGE_BYTES)


def change(ledger, statement):
    with closing(sqlite3.connect(ledger)) as database, database:
        return database.execute(statement).fetchall()


def overwrite_root(ledger, name):
    ((page,),) = change(ledger, f"SELECT rootpage FROM sqlite_schema WHERE name = '{name}'")
    overwrite(ledger, (page - 1) * PAGE_BYTES)


DAMAGE = {
    "header": lambda ledger: overwrite(ledger, 0),
    "cut short": lambda ledger: os.truncate(ledger, 2 * PAGE_BYTES),
    "table": lambda ledger: overwrite_root(ledger, "files"),
    "index": lambda ledger: overwrite_root(ledger, "files_in_order"),
    "head": lambda ledger: change(ledger, "UPDATE head SET record = substr(record, 2)"),
    "file": lambda ledger: change(ledger, "UPDATE files SET record = substr(record, 2)"),
    "station": lambda ledger: change(ledger, "UPDATE stations SET record = substr(record, 2)"),
    "thumbnails": lambda ledger: change(ledger, "UPDATE thumbnails SET record = substr(record, 9)"),
}


def leave_running(folder):
    """As a kill does."""
    for path in (folder / "summary.json", folder / "report.html"):
        path.write_text(path.read_text().replace('"finished"', '"running"'))
    (folder / ".eyelid-scan").touch()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_ledger_is_named_with_a_remedy_that_works(scan, film, tmp_path, damage):
    ledger = scan(film, "--no-clips").out / ".eyelid-ledger"
    leave_running(ledger.parent)
    DAMAGE[damage](ledger)
    run = scan(film, "--no-clips")
    merge = command("merge", run.out, cwd=tmp_path)
    assert (run.status, merge.returncode, run.summary["state"]) == (2, 2, "interrupted")
    for said in (run.stderr, merge.stderr, run.summary["notices"][-1]):
        assert f"{ledger} is damaged" in said
        assert "--rescan" in said
    again = scan(film, "--no-clips", "--rescan")
    assert (again.status, again.summary["state"], len(again.events)) == (0, "finished", 1)


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        (lambda out: overwrite(out / ".eyelid-ledger", 0), ".eyelid-ledger is damaged"),
        (lambda out: (out / "snapshots").touch(), "snapshots"),
    ],
    ids=["ledger", "folder"],
)
def test_a_failure_in_mid_scan_ends_the_summary_and_the_report(
    browser, scan, picture, tmp_path, mishap, words
):
    box = {"label": "person", "confidence": 0.9, "x_min": 9, "y_min": 9, "x_max": 40, "y_max": 60}

    def teacher(_):
        if (tmp_path / "out/summary.json").exists():
            mishap(tmp_path / "out")
        return 200, {"success": True, "predictions": [box]}

    with serving(teacher) as host:
        run = scan(picture, teacher=f"deepstack:{host}")
    assert (run.status, run.summary["state"]) == (2, "interrupted")
    shown = Page(browser, run.out).one("#state").text
    assert shown.startswith("The scan failed")
    for said in (run.stderr, run.summary["notices"][-1], shown):
        assert words in said
