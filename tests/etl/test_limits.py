"""Archives, folders, and what is too large to read."""

import shutil
import zipfile

import pytest

from etl import limits
from graphdb.errors import NearhireError


def archive(file, **members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return file


def test_a_zipped_folder_of_tables(checked, small, tmp_path):
    shutil.make_archive(tmp_path / "tables", "zip", small.parent, small.name)
    assert checked(tmp_path / "tables.zip")[0] == checked(small)[0]


def test_old_tables_beside_the_new_are_left(checked, files):
    folder = files(members="id|new")
    files(members="id|old").rename(folder / "old")
    archive(folder / "backup.zip", **{"members.csv": "id\nolder"})
    assert checked(folder)[0] == {"members": [{"id": "new"}]}


@pytest.mark.parametrize("name", ["../members.csv", "/members.csv"])
def test_an_archive_that_points_outside_is_refused(checked, tmp_path, name):
    with pytest.raises(NearhireError, match="points outside"):
        checked(archive(tmp_path / "a.zip", **{name: "id\n1"}))


@pytest.mark.parametrize("name", ["a.zip", "members.xlsx", "cv.docx"])
def test_the_unpacked_size_is_judged_without_unpacking(checked, tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as packed:
        packed.writestr("members.csv", "id\n1")
        packed.infolist()[0].file_size = limits.UNPACKED_BYTES + limits.MEGABYTE
    with pytest.raises(NearhireError, match=f"{name}: it unpacks to 4,001 MB, and the limit is"):
        checked(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "limit"), [("members.csv", limits.TABLE_BYTES), ("cv.pdf", limits.DOCUMENT_BYTES)]
)
def test_a_huge_file_is_not_read(checked, tmp_path, name, limit):
    with (tmp_path / name).open("wb") as sparse:
        sparse.truncate(limit + 1)
    with pytest.raises(NearhireError, match=f"{name}: it is .* MB, and the limit is"):
        checked(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cv.json", "[" * 300 + "]" * 300, "nested over 200"),
        ("members.jsonl", '{"id": ' + "[" * 300 + "]" * 300 + "}", "nested over 200"),
        ("members.csv", "id,summary\n1," + "x" * 1_000_001, "longer than 1,000,000"),
        ("d/" * 21 + "cv.txt", "Ann Lee", "20 folders deep"),
        ("a.zip", "not a zip", "damaged"),
    ],
    ids=lambda value: value[:12],
)
def test_other_limits(checked, tmp_path, name, text, message):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(text)
    with pytest.raises(NearhireError, match=message):
        checked(tmp_path)
