"""The model on the Data page: its age, how well it did, what is stale, and the buttons that renew it."""

from datetime import UTC, datetime
from functools import partial

import streamlit as st

from app.explorer import running
from app.explorer.session import workspace
from app.explorer.text import counted, markdown
from app.workflows import inventory, models
from app.workspace import Workspace
from ml.report import Validation

_OUTCOMES = {
    "unchanged": "Everything was already up to date.",
    "rescored": "Every list is up to date.",
    "rejected": "The new model ranked worse, so the current one stays. Every list is up to date.",
    "trained": "The model is trained, and every list is up to date.",
}
_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}


def show() -> None:
    for load in workspace().unfinished_loads(workspace().graph):
        st.warning(markdown(str(load)), icon=":material/warning:")
    model = models.published(workspace())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Model", anchor=False)
        if model and st.button(
            "Refresh", type="primary" if model.stale else "secondary", icon=":material/sync:"
        ):
            running.begin("Refreshing", partial(_refresh, workspace(), retrain=False))
        label = "Train again" if model else "Train the model"
        if st.button(label, type="secondary" if model else "primary", icon=":material/model_training:"):
            running.begin("Training", partial(_refresh, workspace(), retrain=True))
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
    st.caption(
        f"Version {model.version}. A refresh applies this model to the data as it is now. "
        "Training again takes longer, and learns from new applications and shortlists too."
    )


def _refresh(home: Workspace, retrain: bool) -> str:
    from app.workflows import refreshing  # imports torch

    return _OUTCOMES[refreshing.refresh(home, retrain=retrain).outcome]


def _age(moment: datetime) -> str:
    seconds = int((datetime.now(UTC) - moment).total_seconds())
    ages = (f"{counted(seconds // size, unit)} ago" for unit, size in _UNITS.items() if seconds >= size)
    return next(ages, "just now")


def _stale(people: int, jobs: int) -> None:
    kinds = (people, "person", "people"), (jobs, "open job", "open jobs")
    new = " and ".join(counted(*kind) for kind in kinds if kind[0])
    st.warning(
        f"The data has changed since the last refresh{f', and has gained {new}' if new else ''}. "
        "Lists include the changes but take longer to appear. Similar people and the skill map lag behind.",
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
        f"How high it ranks real applications, from 0 to 1, over {counted(validation.queries, 'list')}. "
        f"The best single clue reaches {validation.best_signal_ndcg:.2f}."
    )
