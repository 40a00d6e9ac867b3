import os

import pytest

from graphdb.drafts import replacing
from graphdb.errors import NearhireError


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (file := tmp_path / "list.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as draft:
        draft.write_text("half")
        assert file.read_text() == "old"
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_private_file_is_private_whatever_it_replaces(tmp_path):
    (file := tmp_path / "person.json").touch()
    file.chmod(0o644)
    with replacing(file, private=True) as draft:
        draft.write_text("new")
    assert (file.read_text(), file.stat().st_mode & 0o077) == ("new", 0)


def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "latest.csv").symlink_to(target := tmp_path / "new" / "monday.csv")
    with replacing(link) as draft:
        draft.write_text("new")
    assert link.is_symlink() and target.read_text() == "new"


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(NearhireError, match="not a plain file"), replacing(pipe):
        pass
    assert pipe.is_fifo()
