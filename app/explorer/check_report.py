"""What the check of an upload found. Blind mode keeps to counts, since a cell or a file may name someone."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from app.explorer.session import blind
from app.explorer.text import counted, markdown
from etl.report import Report

_ROWS_SHOWN, _NOTES_SHOWN = 1_000, 20


def show(report: Report) -> None:
    if report.faults:
        bad = counted(len({(fault.file, fault.row) for fault in report.faults}), "record")
        st.error(f"{bad} cannot be loaded. Correct the files, or leave the bad records out.")
    if blind():
        st.caption("Blind mode hides the details of the check.")
    else:
        _details(report)
    if report.counts:
        st.markdown("**Nothing is written yet.** Loading will make these changes.")
        counts = _frame(report.counts).set_index("Type").map("{:,}".format)
        st.table(counts.rename(index=_heading).rename_axis(None), border="horizontal", width=520)
    elif not report.faults:
        st.success("The database already holds everything in these files.")


def _details(report: Report) -> None:
    if report.faults:
        st.dataframe(_frame(report.faults), hide_index=True, placeholder="")
    if report.notes:
        more = len(report.notes) - _NOTES_SHOWN
        notes = report.notes[:_NOTES_SHOWN] + [f"And {more:,} more."] * (more > 0)
        st.info("\n".join(f"- {markdown(note)}" for note in notes))
    if report.columns:
        st.expander("How each column is read").dataframe(_frame(report.columns), hide_index=True)


def _frame(rows: Sequence[tuple]) -> pd.DataFrame:
    return pd.DataFrame(rows[:_ROWS_SHOWN]).convert_dtypes().rename(columns=_heading)


def _heading(name: str) -> str:
    return name.replace("_", " ").capitalize()
