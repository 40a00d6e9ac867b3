"""`nearhire app` and `nearhire demo`."""

import shlex
import socket
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.match import print_matches
from app.cli.options import workspace
from app.cli.output import Format
from app.cli.terminal import remark
from app.workflows.requests import Request
from graphdb.errors import NearhireError

if TYPE_CHECKING:
    from app.workspace import Workspace

_LOOPBACK = "127.0.0.1"
_PORTS = range(8501, 8521)
PortOption = Annotated[
    int | None, typer.Option(min=1, max=65535, help=f"By default the first free one from {_PORTS[0]}.")
]


def app(
    context: typer.Context,
    port: PortOption = None,
    address: Annotated[
        str, typer.Option(help="Any other than loopback needs NEARHIRE_APP_PASSWORD or OIDC.")
    ] = _LOOPBACK,
) -> None:
    """Serve the explorer, for recruiters' browsers."""
    _serve(workspace(context), address, port)


def demo(
    context: typer.Context,
    no_app: Annotated[bool, typer.Option("--no-app", help="Stop before the explorer.")] = False,
    port: PortOption = None,
) -> None:
    """Try everything on synthetic data, in a home of its own."""
    from app.workflows import demo, matching, searching
    from graphdb.schema import JOB

    remark("The demo's people, companies and jobs are synthetic. Your own data is not touched.")
    home = demo.prepare(context.obj)
    for job in searching.search(home, JOB, "engineer", limit=1):
        remark(f"\nThe best candidates for {', '.join([job.name or job.id, *job.details])}:", "bold")
        print_matches(matching.for_job(home, job.id, Request(top=5)), Format.table)
    stop = f"nearhire --home {shlex.quote(str(home.home))} db stop"
    remark(f"\nThe demo's database keeps running. To stop it: {stop}")
    if not no_app:
        _serve(home, _LOOPBACK, port)


def _serve(home: "Workspace", address: str, port: int | None) -> None:
    from app.explorer import server

    server.check_address(home, address)
    port = _free_port(address, range(port, port + 1) if port else _PORTS)
    host = f"[{address}]" if ":" in address else address
    remark(f"The explorer is at http://{host}:{port} (Ctrl+C stops it).", "bold")
    server.serve(home, address, port)


def _free_port(address: str, ports: range) -> int:
    for port in ports:
        try:
            socket.create_server(
                (address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET
            ).close()
        except OSError as error:
            reason = error.strerror
        else:
            return port
    raise NearhireError(f"Cannot listen: {reason}. Choose another --port or --address.")
