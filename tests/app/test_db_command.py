import json
import stat
from functools import partial
from zipfile import ZipFile

from graphdb.errors import NearhireError
from graphdb.server import DUMP, LocalServer


def test_status_starts_nothing_and_there_is_nothing_to_back_up(run_cli, local_workspace, tmp_path):
    run = partial(run_cli, "db", home=local_workspace.home)
    assert json.loads(run("status", "--format", "json").stdout)[0]["state"] == "stopped"
    assert run("stop").code == 0
    assert "nothing to back up" in run("backup", tmp_path / "backup.zip").stderr
    assert local_workspace.server.is_new


def test_the_users_own_server_is_left_alone(run_cli, server):
    result = run_cli("db", "stop")
    assert result.code == 1
    assert "your own Neo4j" in result.stderr
    assert server.status().uri in run_cli("db", "status").stdout


def test_backup_and_restore(run_cli, local_workspace, tmp_path, monkeypatch):
    """One story, because each start takes seconds."""
    run = partial(run_cli, "db", home=local_workspace.home)
    graph, backup = local_workspace.graph, tmp_path / "backup.zip"
    weights = local_workspace.home / "models" / "v1" / "weights"
    weights.parent.mkdir(parents=True)

    def save(state):
        graph.write("MERGE (n:Nearhire) SET n.state = $state", state=state)
        weights.write_text(state)

    def saved():
        return graph.read("MATCH (n) RETURN n.state AS state")[0]["state"], weights.read_text()

    status = run("status").stdout
    assert graph.address.uri in status
    assert str(local_workspace.server.password_file) in status
    assert graph.address.password not in status

    save("old")
    assert run("backup", backup).code == 0
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "--force" in run("backup", backup).stderr
    save("new")

    assert "--force" in run("restore", backup).stderr
    cut, wrong = tmp_path / "cut.zip", tmp_path / "wrong.zip"
    cut.write_bytes(backup.read_bytes()[:-100])
    assert "damaged" in run("restore", cut, "--force").stderr
    with ZipFile(wrong, "w") as archive:
        archive.writestr(DUMP, "no dump")
    assert "'load' failed" in run("restore", wrong, "--force").stderr
    with monkeypatch.context() as patch:
        patch.setattr(LocalServer, "start", fail_to_start)
        assert run("restore", backup, "--force").code == 1
    local_workspace.server.start()
    assert saved() == ("new", "new")

    assert run("restore", backup, "--force").code == 0
    assert saved() == ("old", "old")
    assert not [*local_workspace.home.rglob("*staging*"), *local_workspace.home.rglob("*previous*")]


def fail_to_start(server):
    raise NearhireError("Neo4j did not start.")
