import socket
import stat
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from graphdb.connection import Graph
from graphdb.errors import NearhireError
from graphdb.server import LocalServer, ServerOptions, Status


def test_it_listens_on_one_loopback_port_and_reports_to_nobody(server, graph):
    sockets = psutil.Process(server.status().pid).net_connections()
    assert {tuple(one.laddr) for one in sockets} == {("127.0.0.1", urlsplit(server.start().uri).port)}
    settings = graph.read("SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value")
    assert settings == [{"value": "false"}] * 2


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


def test_from_import_through_crash_to_stop(local_workspace, tmp_path):
    """One story, because each start takes seconds."""
    server, nodes = local_workspace.server, tmp_path / "nodes.csv"

    nodes.write_text("id:ID\ntwice\ntwice\n")
    with pytest.raises(NearhireError, match="twice"):
        server.import_database([f"--nodes={nodes}"])
    assert server.is_new
    nodes.write_text("id:ID\nimported\n")
    server.import_database([f"--nodes={nodes}"])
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
    with pytest.raises(NearhireError):
        server.import_database([f"--nodes={nodes}"])

    # After a crash it comes back on its port, so an open client carries on.
    graph = local_workspace.graph
    graph.write("CREATE ({id: 'written'})")
    psutil.Process(first.pid).kill()
    while server.status().pid:
        time.sleep(0.05)
    assert server.start().uri == first.uri
    assert graph.read("MATCH (n) RETURN count(n) AS nodes") == [{"nodes": 2}]

    # A taken port and a lost password cost no data.
    server.stop()
    assert server.status() == Status(None, None)
    server.password_file.unlink()
    with socket.create_server(("127.0.0.1", urlsplit(first.uri).port)):
        moved = server.start()
    assert moved.uri != first.uri
    assert moved.password != graph.address.password
    assert server.node_count() == 2
