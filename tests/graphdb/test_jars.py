import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from graphdb.errors import NearhireError
from graphdb.server.jars import Jar, fetch

JAR = Jar(hashlib.sha256(b"classes").hexdigest(), "org/a/1/a-1.jar")


@pytest.fixture
def mirror():
    """A Maven repository on loopback that gives `answers` in turn, and the last one from then on."""
    state = SimpleNamespace(answers=[(200, b"classes")], asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = state.answers[min(len(state.asked), len(state.answers) - 1)]
            state.asked.append(self.path)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://user:secret@127.0.0.1:{server.server_port}/maven"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield state
        server.shutdown()


def test_several_fetches_at_once_download_once(mirror, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: fetch([JAR], tmp_path, mirror.url), range(4)))
    assert mirror.asked == ["/maven/org/a/1/a-1.jar"]
    assert (tmp_path / "a-1.jar").read_bytes() == b"classes"


def test_a_damaged_cache_is_mended_through_passing_faults(mirror, tmp_path):
    (tmp_path / "a-1.jar").write_bytes(b"clas")
    mirror.answers = [(503, b""), (200, b"cut sh"), (200, b"classes")]
    fetch([JAR], tmp_path, mirror.url)
    assert (tmp_path / "a-1.jar").read_bytes() == b"classes"


@pytest.mark.parametrize(("answer", "message"), [((200, b"other"), "SHA-256"), ((404, b""), "HTTP 404")])
def test_a_bad_download_is_refused_and_not_kept(mirror, tmp_path, answer, message):
    mirror.answers = [answer]
    with pytest.raises(NearhireError, match=rf"a-1\.jar.*{message}.*MIRROR") as raised:
        fetch([JAR], tmp_path, mirror.url)
    assert "secret" not in str(raised.value)
    assert not list(tmp_path.glob("*.jar*"))
