"""Precision and recall of skills from text, on posting sentences that people labelled with ESCO skills.

    python benchmarks/skills.py FOLDER

FOLDER holds `skills_en_label.txt` and the `*_annotations.csv` of Decorte and others' benchmark.
"""

import re
import sys
from pathlib import Path

import pandas as pd

from etl.skills.finder import COLUMNS, Finder

NO_LABEL = ("LABEL NOT PRESENT", "UNDERSPECIFIED")


def finder_of(names: list[str]) -> Finder:
    return Finder(pd.DataFrame({"id": names, "name": names}).reindex(columns=list(COLUMNS)).astype("str"))


def by_label(finder: Finder, spans: pd.DataFrame, labels: set[str]) -> tuple[float, float]:
    """A find is right if its sentence has that very label. Finds that ESCO lacks are not judged."""
    truth = set(spans.loc[~spans["label"].isin(NO_LABEL), ["sentence", "label"]].itertuples(index=False))
    found = {(text, id) for text in spans["sentence"].unique() for id in finder.find(text) if id in labels}
    return len(found & truth) / len(found), len(found & truth) / len(truth)


def by_span(finder: Finder, spans: pd.DataFrame) -> tuple[float, float]:
    """A find is right if it goes when a marked span is blanked, and that span is then found."""
    right = finds = spans_found = 0
    spans = spans.drop_duplicates(["sentence", "span"])
    for text, marked in spans.groupby("sentence")["span"]:
        found = set(finder.find(text))
        lost = [found - set(finder.find(blanked(text, span))) for span in marked]
        finds += len(found)
        right += len(set().union(*lost))
        spans_found += sum(map(bool, lost))
    return right / finds, spans_found / len(spans)


def blanked(text: str, span: str) -> str:
    """The span becomes a comma, so that a list stays a list."""
    return re.sub(rf"(?<!\S){re.escape(span)}(?!\S)", ",", text)


def main(folder: Path) -> None:
    labels = (folder / "skills_en_label.txt").read_text("utf-8").splitlines()
    builtin, esco = finder_of([]), finder_of(labels)
    print("| Sentences | Skills sought | Judged by | Precision | Recall |\n|---|---|---|---|---|")
    for file in sorted(folder.glob("*_annotations.csv")):
        spans = pd.read_csv(file, dtype="str", keep_default_na=False)
        name = f"{file.name.partition('_')[0]} ({spans['sentence'].nunique()})"
        for sought, judged, (precision, recall) in (
            ("Built-in", "Span", by_span(builtin, spans)),
            ("Built-in and ESCO", "Span", by_span(esco, spans)),
            ("Built-in and ESCO", "Label", by_label(esco, spans, set(labels))),
        ):
            print(f"| {name} | {sought} | {judged} | {precision:.2f} | {recall:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
