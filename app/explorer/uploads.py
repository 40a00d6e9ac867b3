"""The upload on the Data page: files, then the check's report, then the load."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from app.explorer import check_report, running
from app.explorer.session import workspace
from app.explorer.text import counted
from app.workflows import uploading
from app.workflows.uploading import Upload
from app.workspace import Workspace
from etl.options import DateOrder, DocumentKind, LoadOptions
from etl.report import Count

T = TypeVar("T")
_DATE_ORDERS: dict[DateOrder, str] = {"dmy": "3 April", "mdy": "March 4"}
_DOCUMENTS: dict[DocumentKind, str] = {"resumes": "Résumés", "postings": "Job postings"}


def show() -> None:
    st.subheader("Add data", anchor=False)
    chosen = st.file_uploader(
        "Tables (members.csv, jobs.xlsx), tracking systems' exports, résumés, postings or LinkedIn archives",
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
    check_report.show(report)
    if not report.counts:
        return
    removed = sum(count.removed for count in report.counts) if options.sync else 0
    skipping = bool(report.faults) and st.checkbox("Leave the bad records out, and load the rest")
    label = f"Load, and remove {counted(removed, 'record')}" if removed else "Load"
    if st.button(label, type="primary", disabled=bool(report.faults) and not skipping):
        st.session_state.loads = st.session_state.get("loads", 0) + 1  # a new key empties the uploader
        options = replace(options, skip_bad_rows=skipping)
        running.begin("Loading", partial(_load, workspace(), files, options, mapping, removed > 0))


def _options() -> tuple[LoadOptions, UploadedFile | None]:
    """The help names each option's flag, which is what the check's messages call it."""
    with st.expander("Options"):
        with st.grid(3):
            owner = st.text_input("LinkedIn owner's profile URL", help="`--owner`: whose archive this is.")
            documents = _choice("Documents are", _DOCUMENTS, "`--documents`")
            source = st.text_input(
                "Source", LoadOptions.source, help="`--source`: where the records come from."
            )
            date_order = _choice("Read 03/04 as", _DATE_ORDERS, "`--date-order`")
            encoding = st.text_input(
                "Encoding", placeholder="Work it out", help="`--encoding`, such as cp1251."
            )
        mapping = st.file_uploader("Mapping file, for columns that are not recognised", help="`--mapping`")
        sync = st.checkbox("Remove this source's records that these tables no longer hold", help="`--sync`")
    options = LoadOptions(
        source,
        sync,
        date_order=date_order,
        encoding=encoding.strip() or None,
        owner=owner.strip() or None,
        documents=documents,
    )
    return options, mapping


def _choice(label: str, names: dict[T, str], help: str) -> T | None:
    return st.selectbox(label, list(names), None, names.__getitem__, placeholder="Work it out", help=help)


def _load(
    home: Workspace, files: list[Upload], options: LoadOptions, mapping: Upload | None, removing: bool
) -> str:
    counts = uploading.load(home, files, options, mapping, may_remove_many=removing).counts
    added, changed, removed = (sum(getattr(count, field) for count in counts) for field in Count._fields[1:])
    return f"Loaded: {counted(added, 'record')} added, {changed:,} changed and {removed:,} removed."
