"""What `nearhire evaluate` is asked to do. Importing this does not import torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from graphdb.errors import NearhireError
from graphdb.schema import JOB, NodeType
from ml.recommenders.registry import MODELS, Spec


class Protocol(StrEnum):
    date = "date"
    random = "random"
    per_job = "per-job"


class Task(StrEnum):
    matching = "matching"
    skills = "skills"
    connections = "connections"


class Negatives(StrEnum):
    sampled = "sampled"
    declined = "declined"


@dataclass(frozen=True)
class Custom:
    """What goes with a protocol, unless something else is asked for."""

    metrics: tuple[str, ...]
    """The first is the headline."""
    models: tuple[str, ...]
    seeds: int = 1
    queries: int = 2000


_EMB = tuple(name for name in MODELS if name.startswith("emb"))
_FIRST_PAPER = (
    *(name for name in MODELS if name.startswith("csagnn-")),
    *("lightgcn", "pjfnn", "bpjfnn", "apjfnn", "mv-con", "han", "hgt"),
)
CUSTOMS = {
    Protocol.date: Custom(
        ("ndcg@10", "recall@10", "recall@100", "mrr@100", "auc"),
        ("ranker", "csagnn", "lightgcn", "itemknn", "emb", "emb-ih", "pop"),
    ),
    Protocol.random: Custom(("auc", "accuracy", "f1", "ap"), _FIRST_PAPER, seeds=3, queries=0),
    Protocol.per_job: Custom(("ndcg@100", "recall@100", "mrr@100"), (*_EMB, "itemknn", "pop")),
}
LINK_METRICS = ("ndcg@10", "recall@10", "recall@100", "mrr@100")

_SWEEPS = {
    "skills": ("1,2,5,10,20", ["csagnn-paper:layers=1"]),
    "layers": ("0,1,2,3", ["csagnn-paper"]),
    "size": (
        "50,100,200,300,400,500",
        [f"{name}:encoder={way}" for name in ("emb", "emb-uh", "emb-ih") for way in ("word2vec", "doc2vec")],
    ),
    "filter": ("on,off", []),
}
"""The papers' sweeps: their values, and their models."""


@dataclass(frozen=True)
class Plan:
    models: Sequence[Spec]
    protocol: Protocol = Protocol.date
    side: NodeType = JOB
    """Whom the lists are for."""
    seeds: int | None = None
    """How many runs, with seeds that count up from the settings' own. None follows the protocol."""
    queries: int | None = None
    """The most lists to rank in a run. None follows the protocol."""
    negatives: Negatives = Negatives.sampled
    tasks: Sequence[Task] = (Task.matching,)
    industries: Sequence[str] = ()
    by_industry: bool = False
    swept: str | None = None
    """The option that `models` vary."""

    def __post_init__(self) -> None:
        if self.protocol == Protocol.per_job and self.side != JOB:
            raise NearhireError("The per-job protocol ranks members for jobs, so it goes with --for jobs.")

    @property
    def custom(self) -> Custom:
        return CUSTOMS[self.protocol]

    @property
    def runs(self) -> int:
        return self.seeds or self.custom.seeds

    @property
    def lists(self) -> int:
        return self.custom.queries if self.queries is None else self.queries

    def metrics(self, task: Task) -> tuple[str, ...]:
        """Those to show. The results hold all."""
        if task != Task.matching:
            return LINK_METRICS
        if not self.lists:
            return CUSTOMS[Protocol.random].metrics
        return (*self.custom.metrics, "ndcg@10") if not self.custom.queries else self.custom.metrics


def chosen(
    names: Sequence[str], protocol: Protocol, sweep: str | None = None
) -> tuple[list[Spec], str | None]:
    """The models, and the option that is swept. A sweep is `option` or `option=value,value`."""
    option, _, values = (sweep or "").partition("=")
    usual_values, usual_models = _SWEEPS.get(option, ("", []))
    asked = [each for name in names for each in (MODELS if name == "all" else [name])]
    specs = [Spec.parse(name) for name in asked or usual_models or CUSTOMS[protocol].models]
    if sweep:
        if not any(spec.options.can_vary(option) for spec in specs):
            raise NearhireError(f"None of these models has the option '{option}'. `--list` shows them all.")
        if not (values := values or usual_values):
            raise NearhireError(f"Give the values to sweep, as in --sweep {option}=1,2,3.")
        specs = [
            Spec(spec.name, {**spec.given, option: value}) if spec.options.can_vary(option) else spec
            for spec in specs
            for value in values.split(",")
        ]
    return list({str(spec): spec for spec in specs}.values()), option or None
