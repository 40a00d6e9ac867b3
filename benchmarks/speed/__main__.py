"""nearhire beside the stock recipe, row by row. Results go to FOLDER/results.json, and print as Markdown."""

import argparse
import json
import os
import platform
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import psutil

from benchmarks.speed.stage import Stage

PARTS = ("loading", "bolt", "text", "pretraining", "csagnn")


def hardware(device):
    import torch

    from ml.neural.device import choose

    return {
        "machine": f"{platform.system()} {platform.machine()}",
        "processor": torch.cpu.get_capabilities().get("cpu_name"),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "gpu": torch.cuda.get_device_name() if choose(device).type == "cuda" else None,
    }


def line(row):
    sides = (f"{side.seconds:.3g} s, {side.peak_gb:.1f} GB" for side in (row.ours, row.baseline))
    return f"| {row.work} | {row.baseline_name} | {' | '.join(sides)} | {row.ratio:.1f} | {row.target} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument(
        "--folder", type=Path, default=Path("build/bench"), help="keeps the sample and snapshot"
    )
    parser.add_argument("--size", default="paper")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--texts", type=Path, help="a folder whose jobs.csv has real titles and descriptions")
    parser.add_argument("--pyg-python", type=Path, help="a Python that has PyG, pyg-lib and scikit-learn")
    parser.add_argument("--patience", type=float, default=180, help="seconds for the paper's pre-training")
    options = vars(parser.parse_args())
    parts = options.pop("parts") or PARTS
    stage = Stage(**options | {"folder": (options["folder"] / options["size"]).resolve()})
    stage.folder.mkdir(parents=True, exist_ok=True)

    results = {"hardware": hardware(stage.device), "size": stage.size, "rows": []}
    needs = {"text": stage.texts or "--texts", "pretraining": stage.pyg_python or "--pyg-python"}
    print("| Work | Baseline | nearhire | The baseline | Ratio | Target |\n|---|---|---|---|---|---|")
    for part in parts:
        if isinstance(needs.get(part), str):
            print(f"| {part} | Not measured, as it needs {needs[part]} | | | | |")
            continue
        for row in import_module(f"benchmarks.speed.{part}").rows(stage):
            print(line(row), flush=True)
            results["rows"].append(asdict(row) | {"ratio": row.ratio})
            (stage.folder / "results.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
