"""Ranking with a trained model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from graphdb.errors import NearhireError
from graphdb.progress import step
from graphdb.schema import APPLIED_TO, CONNECTED_TO, JOB, MEMBER, NodeType
from ml.config import MatchingConfig, ModelName
from ml.material import Material
from ml.model import Model
from ml.neural.scene import Scene
from ml.neural.scoring import NetworkScorer
from ml.pool import Pool
from ml.ranker.candidates import CANDIDATES, Finder
from ml.ranker.pairs import Pairs
from ml.ranker.ranker import Ranker
from ml.ranker.shortlists import Shortlists
from ml.signals import Evidence, Signal, signals
from ml.snapshot import Jobs, Snapshot

COLUMNS = ["job_id", "member_id", "rank", "score", "csagnn_score", "too_far"]
SPARE_FINALISTS = 30
_GROUP_PAIRS = 400_000
"""Finalists are gathered into groups of about this size, since CSAGNN shares work between a job's pairs."""


class Matcher:
    """A model and a graph. It keeps the work that does not depend on the jobs being ranked."""

    def __init__(self, model: Model, material: Material, snapshot: Snapshot | None = None) -> None:
        self.model, self.material, self.snapshot = model, material, snapshot or material.snapshot
        self.evidence = Evidence(self.snapshot, material.corpus, model.card.config.seed)
        self.scene = Scene(self.snapshot, material.texts, model.whin, model.card.config.csagnn)
        self._forgetful: dict[tuple[NodeType, int], Matcher] = {}

    def forgetting(self, side: NodeType, row: int) -> "Matcher":
        """As if this job, or member, had no applications, so that none counts as evidence for itself."""
        others = self.snapshot.links(APPLIED_TO)["target" if side == JOB else "source"].to_numpy() != row
        if others.all():
            return self
        if not (forgetful := self._forgetful.get((side, row))):
            forgetful = Matcher(self.model, self.material, self.snapshot.keeping({APPLIED_TO: others}))
            self._forgetful = {(side, row): forgetful}  # only the last, which is asked for again and again
        return forgetful

    @cached_property
    def open_jobs(self) -> Jobs:
        return self.snapshot.jobs(self.snapshot.listed(JOB))

    def signals(self, jobs: Jobs) -> list[Signal]:
        return self._open_signals if jobs is self.open_jobs else signals(self.evidence, jobs)

    @cached_property
    def _open_signals(self) -> list[Signal]:
        with step("Working out the signals"):
            return signals(self.evidence, self.open_jobs)

    @cached_property
    def unconnected(self) -> "Matcher":
        """As if nobody had a connection."""
        return Matcher(self.model, self.material, self.snapshot.without(CONNECTED_TO))

    def warm_up(self) -> None:
        """Do now the work that the first list would otherwise wait for."""
        open_jobs = self.snapshot.listed(JOB)
        busiest = open_jobs[np.argsort(self.evidence.applied.sum(axis=0)[open_jobs])[-1:]]
        list(self.ranking(JOB, self.snapshot.jobs(busiest)).lists(1))
        for encoder in (self.material.corpus.encoder, self.material.texts.encoder):
            encoder.warm_up()

    def ranking(
        self,
        side: NodeType,
        jobs: Jobs | None = None,
        model: ModelName = ModelName.ranker,
        among: np.ndarray | None = None,
        config: MatchingConfig | None = None,
    ) -> "Ranking":
        """Lists for `side` between all members and `jobs`, by default the open ones.

        `among` and the location settings of `config` narrow the pool.
        """
        jobs = self.open_jobs if jobs is None else jobs
        ranker = self.model.card.rankers[side.label]
        if model == ModelName.csagnn:
            if not self.model.card.report.csagnn_trained:
                raise NearhireError("CSAGNN had no job to learn from. Load some, and run `nearhire train`.")
            ranker = Ranker(trust=ranker.trust, blend={}, neural={"csagnn": 1})
        return Ranking(self, Pool(self.snapshot, jobs, side, config or self.material.config, among), ranker)


@dataclass(frozen=True, eq=False)
class Ranking:
    matcher: Matcher
    pool: Pool
    ranker: Ranker

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.matcher.signals(self.pool.jobs), self.pool, self.ranker.trust)

    @cached_property
    def shortlists(self) -> Shortlists | None:
        """Where the pool is too large for exact search."""
        large = self.pool.height * self.pool.width > self.pool.config.exact_pairs
        return Shortlists(self.finder, self.ranker) if large else None

    @cached_property
    def queries(self) -> np.ndarray:
        """All that get a list, in an order that can be cut into parts with little work repeated."""
        queries = self.pool.queries
        return queries[self.shortlists.group[queries].argsort(kind="stable")] if self.shortlists else queries

    @cached_property
    def networks(self) -> NetworkScorer:
        return NetworkScorer(self.matcher.model.csagnn, self.matcher.scene, self.pool)

    def lists(
        self, top: int, queries: np.ndarray | None = None, csagnn: bool = True
    ) -> Iterator[pd.DataFrame]:
        """Frames of COLUMNS that hold whole lists, by default for all the jobs or all discoverable members.

        Without `csagnn`, `csagnn_score` is None unless the ranker needs it.
        """
        csagnn &= self.matcher.model.card.report.csagnn_trained
        for pairs in self.finalists(top, queries):
            best = pairs.top(pairs.values["score"], top)
            yield self.frame(self.networks.add(best, ["csagnn"]) if csagnn else best)

    def finalists(self, top: int, queries: np.ndarray | None = None) -> Iterator[Pairs]:
        """The pairs that compete for each list's `top` places, with their `blend` and their `score`."""
        if not (len(self.pool.jobs) and self.pool.snapshot.count(MEMBER)):
            return
        queries = self.queries if queries is None else queries
        top = min(top, self.pool.width)
        count = max(CANDIDATES, 2 * top)
        finalists = top + SPARE_FINALISTS if self.ranker.blend else count
        search = self.shortlists if len(queries) > 1 and self.shortlists else self.finder
        with step(f"Ranking for {self.pool.side.label.lower()}s", len(queries)) as advance:
            for start in range(0, len(queries), size := max(1, _GROUP_PAIRS // finalists)):
                group, asked = [], queries[start : start + size]
                for found in search.candidates(asked, count):
                    blend = self.ranker.blended(found)
                    group.append(found.adding({"blend": blend}).top(blend, finalists))
                    advance(len(found.queries))
                yield self.scored(Pairs.join(group).in_order(asked))

    def scored(self, pairs: Pairs) -> Pairs:
        pairs = self.networks.add(pairs, self.ranker.neural)
        return pairs.adding({"score": self.ranker.score(pairs)})

    def frame(self, pairs: Pairs) -> pd.DataFrame:
        """COLUMNS, of pairs that are in order."""
        rows, places = pairs.valid.nonzero()
        members, jobs = self.pool.pair(pairs.queries[rows], pairs.targets[pairs.valid])
        columns = (
            self.pool.jobs.table["id"].array[jobs],
            self.pool.snapshot.nodes[MEMBER]["id"].array[members],
            places + 1,
            pairs.values["score"][pairs.valid].astype(float),
            pairs.values["csagnn"][pairs.valid].astype(float) if "csagnn" in pairs.values else None,
            pairs.too_far[rows],
        )
        return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))
