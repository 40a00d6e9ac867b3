"""A sample as a folder of CSV files."""

from pathlib import Path

from etl.sample.demographics import with_demographics
from etl.sample.simulation import simulate
from graphdb.errors import NearhireError
from graphdb.progress import step

TABLES = (
    "members",
    "jobs",
    "connections",
    "applications",
    "member_skills",
    "job_skills",
    "employment",
    "education",
)
_ROWS_PER_WRITE = 200_000


def write_sample(
    size: str,
    seed: int,
    out: Path,
    *,
    overwrite: bool = False,
    demographics: bool = False,
    bias: bool = False,
) -> dict[str, int]:
    """Write a synthetic labour market into the folder `out`, and return each table's number of rows."""
    if out.exists() and not out.is_dir():
        raise NearhireError(f"{out} is a file. Choose a folder for the sample.")
    # A table in another format counts too: a load would mix it with the sample.
    names = (*TABLES, "demographics") if demographics or bias else TABLES
    present = [path.name for name in names for path in sorted(out.glob(f"{name}.*"))]
    if present and not overwrite:
        raise NearhireError(
            f"{out} already holds {', '.join(present)}. "
            "Choose another folder, or pass --overwrite to replace its CSV tables."
        )
    with step("Simulating a labour market"):
        tables = simulate(size, seed)
        if demographics or bias:
            tables = with_demographics(tables, seed, bias=bias)
    counts = {name: len(table) for name, table in tables.items()}
    out.mkdir(parents=True, exist_ok=True)
    with step("Writing the synthetic tables", sum(counts.values())) as advance:
        for name, table in tables.items():
            with (out / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                for start in range(0, len(table), _ROWS_PER_WRITE):
                    rows = table[start : start + _ROWS_PER_WRITE]
                    rows.to_csv(file, header=start == 0, index=False, lineterminator="\n")
                    advance(len(rows))
    return counts
