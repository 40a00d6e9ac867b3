import json
import stat
from functools import partial
from zipfile import ZipFile

from graphdb import registry, revision
from graphdb.server import DUMP


def test_status_starts_nothing_and_there_is_nothing_to_back_up(run_cli, local_workspace, tmp_path):
    run = partial(run_cli, "db", home=local_workspace.home)
    assert json.loads(run("status", "--format", "json").stdout)[0]["state"] == "stopped"
    assert run("stop").code == run("accept").code == 0
    assert "nothing to back up" in run("backup", tmp_path / "backup.zip").stderr
    assert local_workspace.server.is_new


def test_the_users_own_server_is_left_alone(run_cli, server):
    result = run_cli("db", "stop")
    assert result.code == 1
    assert "your own Neo4j" in result.stderr
    assert server.status().uri in run_cli("db", "status").stdout


def test_backup_and_restore(run_cli, local_workspace, tmp_path, monkeypatch):
    """One story, because each start takes seconds. The backup is of format 1, with its model in files."""
    run = partial(run_cli, "db", home=local_workspace.home)
    graph, server, backup = local_workspace.graph, local_workspace.server, tmp_path / "backup.zip"
    stages = "MATCH ()-[entry:SHORTLISTED]->() RETURN entry.stage AS stage"

    status = run("status").stdout
    assert graph.address.uri in status
    assert str(server.password_file) in status
    assert graph.address.password not in status

    graph.write("CREATE (:Model:Nearhire {id: 'v1', current: true}), ()-[:SHORTLISTED {stage: 'old'}]->()")
    graph.write("CREATE (:Member:Nearhire {uid: 'Member:m1', id: 'm1'})")
    graph.write(revision.BUMP)
    revision.set_format(graph, 1)
    assert run("backup", backup).code == 0
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "--force" in run("backup", backup).stderr
    with ZipFile(backup, "a") as archive:
        archive.writestr("models/v1/model.json", "card")
        archive.writestr("models/v1/weights.safetensors", "weights")
    graph.write("MATCH ()-[entry:SHORTLISTED]->() SET entry.stage = 'new'")

    assert run_cli("erase", "--member", "m1", home=local_workspace.home).code == 0
    running = server.status()
    assert "--force" in run("restore", backup).stderr
    cut, wrong = tmp_path / "cut.zip", tmp_path / "wrong.zip"
    cut.write_bytes(backup.read_bytes()[:-100])
    assert "damaged" in run("restore", cut, "--force").stderr
    with ZipFile(wrong, "w") as archive:
        archive.writestr(DUMP, "no dump")
    assert "'load' failed" in run("restore", wrong, "--force").stderr
    with monkeypatch.context() as patch:
        patch.setattr(revision, "FORMAT", 0)
        assert "newer nearhire" in run("restore", backup, "--force").stderr
    assert (server.status(), graph.read(stages)) == (running, [{"stage": "new"}])

    assert run("restore", backup, "--force").code == 0
    assert graph.read(stages) == [{"stage": "old"}]
    assert (revision.stored_format(graph), registry.files(graph, "v1")) == (2, (b"card", b"weights"))
    assert graph.read("MATCH (erased:Member) RETURN erased") == []
    assert not [*tmp_path.glob(".*"), *server.folder.glob(".*"), *server.folder.glob("*previous*")]
