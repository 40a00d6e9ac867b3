"""The short soak: real kills of commands and of the server, with a reader running."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_kills_lose_nothing_and_mislead_no_reader():
    soak = subprocess.run(
        [sys.executable, ROOT / "benchmarks" / "soak.py", "--quick", "--kills", "3"],
        env=os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert soak.returncode == 0, soak.stderr
    assert all(word in soak.stdout for word in ("Survived 3 kills", "command", "server", "best_candidates"))
