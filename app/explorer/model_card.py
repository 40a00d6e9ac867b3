"""The model on the Data page: its age, how well it did, what is stale, and the button that trains."""

from datetime import UTC, datetime
from functools import partial

import streamlit as st

from app.explorer import running
from app.explorer.session import workspace
from app.explorer.text import counted
from app.workflows import inventory, models
from app.workspace import Workspace
from ml.report import Validation

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}


def show() -> None:
    model = models.published(workspace())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Model", anchor=False)
        is_due = not model or model.stale
        label = "Refresh the model" if model else "Train the model"
        if st.button(label, type="primary" if is_due else "secondary", icon=":material/model_training:"):
            running.begin("Training", partial(_train, workspace()))
    if not model:
        st.info("No model has been trained yet. Train one to rank candidates. It can take some minutes.")
        return
    report = model.report
    st.markdown(
        f"Trained **{_age(model.trained_at)}** on {counted(report.members, 'person', 'people')}, "
        f"{counted(report.jobs, 'job')} and {counted(report.applications, 'application')}. "
        + ("" if model.stale else ":green-badge[:material/check: Up to date]")
    )
    if model.stale:
        _stale(*inventory.unseen(workspace(), model))
    candidates, jobs, links = st.columns(3)
    with candidates:
        _quality("Candidates for a job", report.candidates)
    with jobs:
        _quality("Jobs for a person", report.jobs_for_members)
    if report.link_auc is not None:
        links.metric("Links in the network", f"{report.link_auc:.2f}", help="AUC on held-out links.")
        links.caption(
            "How well it tells real links from invented ones. Guessing gives 0.50, and the best is 1."
        )
    st.caption(f"Version {model.version}. Refreshing trains again on the data as it is now.")


def _train(home: Workspace) -> str:
    from app.workflows import training

    training.train(home)
    return "The model is trained, and every list is up to date."


def _age(moment: datetime) -> str:
    seconds = int((datetime.now(UTC) - moment).total_seconds())
    ages = (f"{counted(seconds // size, unit)} ago" for unit, size in _UNITS.items() if seconds >= size)
    return next(ages, "just now")


def _stale(people: int, jobs: int) -> None:
    new = f" New since then: {counted(people, 'person', 'people')} and {counted(jobs, 'open job')}."
    st.warning(
        f"The data has changed since this training.{new if people or jobs else ''} Lists include the changes "
        "but take longer to appear. Similar people and the skill map wait for a refresh.",
        icon=":material/update:",
    )


def _quality(title: str, validation: Validation | None) -> None:
    if not validation:
        st.metric(title, "Not measured")
        st.caption("With too little history to learn from, a fixed blend of text, skills and network ranks.")
        return
    st.metric(
        title,
        f"{validation.ndcg:.2f}",
        help="nDCG@10 on held-out applications. They also chose the model's parts, so it flatters a little.",
    )
    st.caption(
        f"How near the top ten put real applications, from 0 to 1, over {counted(validation.queries, 'list')}. "
        f"The best single clue reaches {validation.best_signal_ndcg:.2f}."
    )
