"""What a user installs is the wheel, while every other test runs from the checkout."""

from pathlib import Path
from zipfile import ZipFile

from hatchling.build import build_wheel

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(tmp_path, monkeypatch):
    packages = {init.parent for init in ROOT.glob("*/__init__.py")} - {ROOT / "tests", ROOT / "benchmarks"}
    files = {
        path.relative_to(ROOT).as_posix()
        for package in packages
        for path in package.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {".cypher", ".sha256", ".toml", ".txt", ".html", ".css", ".svg"} <= {Path(f).suffix for f in files}

    monkeypatch.chdir(ROOT)
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == files
