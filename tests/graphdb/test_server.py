import signal
import socket
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from app.workflows import database
from graphdb import folders
from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.server import LocalServer, ServerOptions, Status, jars, offline


def test_it_listens_on_one_loopback_port_and_reports_to_nobody(server, graph):
    sockets = psutil.Process(server.status().pid).net_connections()
    assert {tuple(one.laddr) for one in sockets} == {("127.0.0.1", urlsplit(server.start().uri).port)}
    settings = graph.read("SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value")
    assert settings == [{"value": "false"}] * 2


def test_the_server_is_the_release_under_test(graph, pytestconfig):
    later = pytestconfig.getoption("neo4j")
    kernel = graph.read("CALL dbms.components() YIELD name, versions WHERE name =~ 'Neo4j.*' RETURN versions")
    assert kernel == [{"versions": [later or jars.VERSION]}]
    if later:
        assert graph.read("LET cypher = 25 RETURN cypher") == [{"cypher": 25}]


def test_the_password_is_required_and_private(server):
    address = server.start()
    with pytest.raises(NearhireError, match="refused the password"):
        Graph(replace(address, password="neo4j"))
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    process = psutil.Process(server.status().pid)
    assert address.password not in str([process.cmdline(), process.environ()])


def test_one_server_is_not_mistaken_for_another(server):
    other = LocalServer(server.folder.with_name(server.folder.name[:-1]))
    assert other.status() == Status(None, None)
    other.stop()
    assert server.status().uri


@pytest.mark.parametrize(
    ("java", "message"), [("no-such-java", "NEARHIRE_SERVER__JAVA"), (sys.executable, "did not start")]
)
def test_a_failed_start_says_why(tmp_path, java, message):
    with pytest.raises(NearhireError, match=message):
        LocalServer(tmp_path, ServerOptions(java=Path(java))).start()


def test_from_import_through_a_halt_to_stop(local_workspace, tmp_path):
    """One story, because each start takes seconds."""
    server, nodes = local_workspace.server, tmp_path / "nodes.csv"

    nodes.write_text("id:ID\ntwice\ntwice\n")
    with pytest.raises(NearhireError, match="twice"), offline.replacement(server) as draft:
        offline.import_into(draft, [f"--nodes={nodes}"])
    assert server.is_new
    nodes.write_text("id:ID\nimported\n")
    with offline.replacement(server) as draft:
        offline.import_into(draft, [f"--nodes={nodes}"])
    assert not server.is_new

    # As if a restore had been killed between its two renames.
    server.data.rename(folders.set_aside(server.data))
    assert not server.is_new

    # Two commands at once start one server, which outlives them.
    start = [
        sys.executable,
        "-c",
        "from app.cli import main; main()",
        "--home",
        local_workspace.home,
        "db",
        "start",
    ]
    commands = [subprocess.Popen(start, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    printed = {command.communicate()[0] for command in commands}
    first = server.status()
    assert len(printed) == 1
    assert first.uri in printed.pop()

    # After a write that failed for lack of space it comes back on its port, so an open client carries on.
    graph = local_workspace.graph
    graph.write("CREATE ({id: 'written'})")
    psutil.Process(first.pid).rlimit(psutil.RLIMIT_FSIZE, (0, 0))
    with pytest.raises(NearhireError, match="disk is full"):
        graph.write("CREATE ({id: 'lost'})")
    assert database.status(local_workspace)["state"] == "halted"
    local_workspace.revive()
    assert server.status().uri == first.uri
    assert graph.read("MATCH (n) RETURN count(n) AS nodes") == [{"nodes": 2}]

    # A taken port and a lost password cost no data.
    server.stop()
    assert server.status() == Status(None, None)
    server.password_file.unlink()
    with socket.create_server(("127.0.0.1", urlsplit(first.uri).port)):
        moved = server.start()
    assert moved.uri != first.uri
    assert moved.password != graph.address.password
    assert Graph(moved).read("MATCH (n) RETURN count(n) AS nodes") == [{"nodes": 2}]


def test_what_a_killed_import_left_is_cleared_by_the_next_command(tmp_path):
    (leftover := tmp_path / folders.STAGING).mkdir()
    (leftover / "Member.csv").write_text("Ann Lee")
    (java := tmp_path / "java").symlink_to(sys.executable)
    orphan, other = (
        subprocess.Popen([java, "-c", "input()"], cwd=folder, stdin=subprocess.PIPE)
        for folder in (leftover, tmp_path)
    )
    LocalServer(tmp_path).stop()
    assert (orphan.poll(), other.poll(), leftover.exists()) == (-signal.SIGKILL, None, False)
    other.communicate(b"\n")
