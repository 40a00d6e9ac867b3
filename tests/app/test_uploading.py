"""The workflows behind the Data and models page."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from app.workflows import inventory, loading, tasks, uploading
from app.workflows.uploading import Upload
from etl.options import LoadOptions
from graphdb.errors import NearhireError
from graphdb.progress import step

MEMBERS = Upload("members.csv", b"id,name\na,Ada\nb,Bo\n")


def test_the_check_writes_nothing_and_names_files_as_the_user_did(workspace):
    files = [MEMBERS, Upload("connections.csv", b"member_id,other_id\na,b\na,zz\n")]
    report = uploading.check(workspace, files, LoadOptions(), None)
    assert report.counts == [("members", 2, 0, 0), ("connections", 1, 0, 0)]
    assert [(fault.file, fault.row, fault.value) for fault in report.faults] == [("connections.csv", 3, "zz")]
    with pytest.raises(NearhireError, match=r"\n  connections\.csv, row 3"):
        uploading.load(workspace, files, LoadOptions())
    assert inventory.is_empty(workspace)

    uploading.load(workspace, files, LoadOptions(skip_bad_rows=True))
    assert inventory.contents(workspace).items() >= {"People": 2, "Connections": 1}.items()


def test_no_name_leads_out_of_the_scratch_folder(workspace, tmp_path):
    names = [
        "../../members.csv",
        str(tmp_path / "members.csv"),
        r"..\..\members.csv",
        "é" * 300 + " members.csv",
    ]
    files = [Upload(name, f"id\np{n}\n".encode()) for n, name in enumerate(names)]
    files += [Upload(name, b"\0") for name in ("..", "", "a\0b")]
    uploading.load(workspace, files, LoadOptions())
    assert inventory.contents(workspace)["People"] == 4
    assert [*tmp_path.iterdir(), *workspace.home.rglob("*.csv")] == []


_KILLED = """
import os, sys
from pathlib import Path
from app.workflows import jobs, loading, uploading
from app.workspace import Workspace

home = Workspace(Path(sys.argv[1]))
loading.load = lambda *_: os._exit(9)
"""


@pytest.mark.parametrize(
    "work",
    [
        "uploading.load(home, [uploading.Upload('members.csv', b'id,name\\nz,Zora')], None)",
        "jobs.save(home, jobs.Job('', 'Assistant to Zora'))",
    ],
)
def test_the_next_writer_deletes_what_a_killed_upload_or_job_save_left(workspace, small, work):
    def traces():
        return [path for path in workspace.home.rglob("*") if path.is_file() and b"Zora" in path.read_bytes()]

    assert subprocess.run([sys.executable, "-c", _KILLED + work, workspace.home]).returncode == 9
    assert traces()
    loading.load(workspace, [small])
    assert traces() == []


def test_an_archive_a_document_and_a_mapped_export_load_together(workspace, small, tmp_path):
    archive = Path(shutil.make_archive(str(tmp_path / "archive"), "zip", small.parent / "linkedin-export"))
    files = [
        Upload("archive.zip", archive.read_bytes()),
        Upload("Rae Ito.txt", b"Rae Ito\nrae@example.com\n\nExperience\nNurse at City Clinic, 2019 - 2024\n"),
        Upload("export.csv", b"Nummer,Vorname\n7,Eva\n"),
    ]
    mapping = Upload("mapping.toml", b'[members]\nid = "Nummer"\nname = "Vorname"\n')
    options = LoadOptions(owner="https://example.com/in/mika-sol", documents="resumes")
    report = uploading.load(workspace, files, options, mapping)
    assert ("export.csv", "Vorname", "members", "name") in report.columns
    names = {row["name"] for row in workspace.graph.read("MATCH (m:Member) RETURN m.name AS name")}
    assert names == {"Mika Sol", "Omar Saleh, PhD", "Lea Brandt", "Rae Ito", "Eva"}
    assert uploading.check(workspace, files, options, mapping).counts == []


def test_a_sync_removes_a_large_share_only_when_allowed(workspace):
    uploading.load(
        workspace, [Upload("members.csv", "\n".join(["id", *map(str, range(50))]).encode())], LoadOptions()
    )
    with pytest.raises(NearhireError, match="This sync removes"):
        uploading.load(workspace, [MEMBERS], LoadOptions(sync=True))
    uploading.load(workspace, [MEMBERS], LoadOptions(sync=True), may_remove_many=True)
    assert inventory.contents(workspace)["People"] == 2


def test_one_task_runs_at_a_time_and_reports_its_steps_and_its_failure(workspace):
    halfway, go_on = threading.Event(), threading.Event()

    def work():
        with step("Counting", 4) as advance:
            advance(2)
            halfway.set()
            go_on.wait(10)
        raise NearhireError("No luck.")

    task = tasks.start(workspace, "Training", work)
    halfway.wait(10)
    assert tasks.running(workspace).steps == [tasks.Step("Counting", 4, done=2)]
    with pytest.raises(NearhireError, match="Training is under way"):
        tasks.start(workspace, "Loading", list)
    go_on.set()
    with pytest.raises(NearhireError, match="No luck"):
        task.outcome.result(10)
    assert tasks.start(workspace, "Loading", list).outcome.result(10) == []
