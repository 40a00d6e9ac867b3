"""The upload on the Data page: files, then the check's report, then the load."""

from dataclasses import replace
from functools import partial
from typing import get_args

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from app.explorer import running
from app.explorer.session import blind, workspace
from app.explorer.text import counted, markdown
from app.workflows import uploading
from app.workflows.uploading import Upload
from app.workspace import Workspace
from etl.options import DateOrder, LoadOptions
from etl.report import Report

_FAULTS_SHOWN, _NOTES_SHOWN = 1_000, 20
_DATE_ORDERS = {"dmy": "3 April", "mdy": "March 4"}


def show() -> None:
    st.subheader("Add data", anchor=False)
    chosen = st.file_uploader(
        "Tables named after what they hold (members.csv, jobs.xlsx), résumés, LinkedIn archives or zips",
        accept_multiple_files=True,
        key=f"files-{st.session_state.get('loads', 0)}",
    )
    options, mapping_file = _options()
    if not chosen:
        return
    files = [Upload(file.name, file.getvalue()) for file in chosen]
    mapping = Upload(mapping_file.name, mapping_file.getvalue()) if mapping_file else None
    inputs = [file.file_id for file in (*chosen, mapping_file) if file], options
    if st.session_state.get("checked") != inputs:
        with st.spinner("Checking the files"):
            report = uploading.check(workspace(), files, options, mapping)
        st.session_state.update(checked=inputs, check=report)
    report = st.session_state.check
    _report(report)
    if not report.counts:
        return
    removed = sum(count.removed for count in report.counts) if options.sync else 0
    skipping = bool(report.faults) and st.checkbox("Leave the bad rows out, and load the rest")
    label = f"Load, and remove {counted(removed, 'record')}" if removed else "Load"
    if st.button(label, type="primary", disabled=bool(report.faults) and not skipping):
        st.session_state.loads = st.session_state.get("loads", 0) + 1  # a new key empties the uploader
        options = replace(options, skip_bad_rows=skipping)
        running.begin("Loading", partial(_load, workspace(), files, options, mapping, removed > 0))


def _options() -> tuple[LoadOptions, UploadedFile | None]:
    with st.expander("Options"):
        left, right = st.columns(2)
        source = left.text_input(
            "Source", LoadOptions.source, help="A name for where these records come from."
        )
        owner = right.text_input(
            "LinkedIn owner's profile URL",
            help="An archive does not say whose it is. This joins colleagues' archives.",
        )
        date_order = left.selectbox(
            "Read 03/04 as", get_args(DateOrder), None, _DATE_ORDERS.__getitem__, placeholder="Work it out"
        )
        encoding = right.text_input("Encoding", placeholder="Work it out", help="Such as cp1251.")
        mapping = st.file_uploader("Mapping file, for an export with column names of its own")
        sync = st.checkbox("Remove this source's records that these tables no longer hold")
    return LoadOptions(
        source, sync, date_order=date_order, encoding=encoding.strip() or None, owner=owner.strip() or None
    ), mapping


def _report(report: Report) -> None:
    if report.faults:
        rows = len({fault[:2] for fault in report.faults})
        st.error(f"{counted(rows, 'row')} cannot be loaded. Correct the files, or leave the bad rows out.")
        faults = pd.DataFrame(report.faults[:_FAULTS_SHOWN]).drop(columns=["value"] if blind() else [])
        st.dataframe(faults.rename(columns=str.capitalize), hide_index=True)
    if report.notes and blind():
        st.caption(f"Blind mode hides {counted(len(report.notes), 'note')}, which may name people.")
    elif report.notes:
        more = len(report.notes) - _NOTES_SHOWN
        notes = report.notes[:_NOTES_SHOWN] + [f"And {more:,} more."] * (more > 0)
        st.info("\n".join(f"- {markdown(note)}" for note in notes))
    if report.counts:
        st.markdown("**Nothing is written yet.** Loading will make these changes.")
        counts = pd.DataFrame(report.counts).set_index("type").map("{:,}".format)
        st.table(
            counts.rename(index=_kind, columns=str.capitalize).rename_axis(None),
            border="horizontal",
            width=520,
        )
    elif not report.faults:
        st.success("The database already holds everything in these files.")


def _kind(type: str) -> str:
    return markdown(type.replace("_", " ").capitalize())


def _load(
    home: Workspace, files: list[Upload], options: LoadOptions, mapping: Upload | None, removing: bool
) -> str:
    counts = uploading.load(home, files, options, mapping, may_remove_many=removing).counts
    added, changed, removed = (sum(count[column] for count in counts) for column in (1, 2, 3))
    return f"Loaded: {counted(added, 'record')} added, {changed:,} changed and {removed:,} removed."
