"""The skills that nearhire knows without being told."""

from importlib.resources import files

_LINES = [
    [name.strip() for name in line.split("|")]
    for line in files(__package__).joinpath("builtin.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]

NAMES = {name.rstrip("*"): names[0].rstrip("*") for names in _LINES for name in names}
"""Each name and alias, with the name of its skill."""

ORDINARY = {name.rstrip("*") for names in _LINES for name in names if name.endswith("*")}
"""Those that are also everyday words."""
