"""Carrying out a plan: each task, in each industry, for each seed and model."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from graphdb.errors import NearhireError
from graphdb.progress import step
from graphdb.schema import APPLIED_TO, JOB, MEMBER
from ml.evaluation.estimates import Estimate, Marks, over_seeds
from ml.evaluation.exam import Exam
from ml.evaluation.links import PREDICTORS, LinkExam
from ml.evaluation.plan import Plan, Task
from ml.evaluation.splits import split
from ml.material import Material
from ml.neural.subgraphs import induced
from ml.recommenders.registry import Spec
from ml.recommenders.study import CannotRun, Study, narrowed
from ml.snapshot import Snapshot

Sittings = dict[str, Callable[[], Marks]]
"""For each model, what fits and marks it."""
Table = dict[str, dict[str, Estimate]]
"""By model and metric."""

_INDUSTRIES = 8
_TITLES = {
    Task.matching: "Matching",
    Task.skills: "Skill completion",
    Task.connections: "Connection recommendation",
}


@dataclass
class Outcome:
    runs: list[Marks] = field(default_factory=list)
    seconds: float = 0
    """In all. Work that models share counts for the first."""
    reason: str | None = None
    """Why it has no figures."""

    @property
    def marks(self) -> Marks:
        return over_seeds(self.runs)

    def add(self, sitting: Callable[[], Marks]) -> None:
        """Whatever goes wrong is recorded, as one model must not lose the others' hours."""
        began = time.perf_counter()
        try:
            self.runs.append(sitting())
        except NearhireError as error:
            self.runs, self.reason = [], str(error)
        except Exception as error:
            first_line = str(error).partition("\n")[0]
            self.runs, self.reason = [], f"It failed with {type(error).__name__}: {first_line}"
        self.seconds += time.perf_counter() - began


@dataclass
class Comparison:
    task: Task
    industry: str | None
    method: str = ""
    """How the data was split, or why it could not be."""
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return _TITLES[self.task] + (f" in {self.industry}" if self.industry else "")

    @property
    def reasons(self) -> dict[str, str]:
        return {model: outcome.reason for model, outcome in self.outcomes.items() if outcome.reason}

    def tables(self, plan: Plan) -> dict[str, Table]:
        """For each group, the plan's metrics. The best model by the first of them comes first."""
        tables: dict[str, Table] = {}
        for model, outcome in self.outcomes.items():
            marks = outcome.marks
            for metric in plan.metrics(self.task):
                for group in (group for group, measured in marks if measured == metric):
                    tables.setdefault(group, {}).setdefault(model, {})[metric] = marks[group, metric]
        return {
            group: dict(sorted(table.items(), key=lambda row: -next(iter(row[1].values())).value))
            for group, table in tables.items()
        }


def compare(material: Material, plan: Plan) -> Iterator[Comparison]:
    for industry, snapshot in _scopes(material.snapshot, plan):
        part = narrowed(material, snapshot)
        for task in plan.tasks:
            comparison = Comparison(task, industry)
            try:
                for seed in range(material.config.seed, material.config.seed + plan.runs):
                    _run(comparison, narrowed(part, snapshot, seed), plan)
            except CannotRun as error:
                comparison = Comparison(task, industry, str(error))
            yield comparison


def _run(comparison: Comparison, material: Material, plan: Plan) -> None:
    rng = np.random.default_rng([material.config.seed, 1])  # apart from the models' own stream
    prepare = _matching if comparison.task == Task.matching else partial(_links, comparison.task)
    comparison.method, sittings = prepare(material, plan, rng)
    for model, sitting in sittings.items():
        if not (outcome := comparison.outcomes.setdefault(model, Outcome())).reason:
            with step(f"{model}, seed {material.config.seed}"):
                outcome.add(sitting)


def _matching(material: Material, plan: Plan, rng: np.random.Generator) -> tuple[str, Sittings]:
    parts = split(material.snapshot, plan.protocol, rng)
    exam = Exam(material.snapshot, parts, plan.side, rng, plan.negatives)
    study = Study(narrowed(material, parts.test.context), parts.validation)

    def sit(spec: Spec) -> Marks:
        return exam.marks(spec.fit(study), spec.options.applied_to(material.config), plan.lists)

    return parts.method, {str(spec): partial(sit, spec) for spec in plan.models}


def _links(task: Task, material: Material, plan: Plan, rng: np.random.Generator) -> tuple[str, Sittings]:
    exam = LinkExam(material.snapshot, task, rng, plan.lists)
    study = Study(narrowed(material, exam.known))

    def sit(name: str) -> Marks:
        return exam.marks(study.once(PREDICTORS[task][name]))

    method = f"A random tenth of members' {task} is held out, to be found among all that they lack."
    return method, {name: partial(sit, name) for name in PREDICTORS[task]}


def _scopes(snapshot: Snapshot, plan: Plan) -> Iterator[tuple[str | None, Snapshot]]:
    """An industry's graph has its members and jobs. If only one kind states industries, all of the other."""
    stated = {node: snapshot.nodes[node]["industry"] for node in (JOB, MEMBER)}
    stated = {node: industries for node, industries in stated.items() if any(industries)}
    names = [name.casefold() for name in plan.industries]
    if (names or plan.by_industry) and not stated:
        raise NearhireError("No member or job has an industry, so there is none to compare within.")
    if unknown := [name for name in names if not any((own == name).any() for own in stated.values())]:
        raise NearhireError(f"No member or job has the industry '{unknown[0]}'.")
    if plan.by_industry or not names:
        yield None, snapshot
    if plan.by_industry:
        node, own = next(iter(stated.items()))
        applied = own.iloc[snapshot.links(APPLIED_TO)["target" if node == JOB else "source"]]
        names += applied[applied != ""].value_counts().index[:_INDUSTRIES].tolist()
    for name in dict.fromkeys(names):
        kept = {node: np.ones(len(table), bool) for node, table in snapshot.nodes.items()}
        yield name, induced(snapshot, kept | {node: (own == name).to_numpy() for node, own in stated.items()})
