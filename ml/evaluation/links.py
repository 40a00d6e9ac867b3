"""The two other uses that the first paper proposes for WHIN: skill completion and connection recommendation.

A tenth of the links is hidden, and each member's are to be found among all skills, or all members.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from graphdb.schema import CONNECTED_TO, MASTERS, RELATIONS, Relation
from ml.evaluation.estimates import EVERYONE, Marks, mark_lists, weighings
from ml.evaluation.metrics import DEPTH
from ml.evaluation.plan import Task
from ml.matrices import blocks, flipped, largest, product, scale_columns
from ml.neural.pretraining import pretrain
from ml.recommenders.counting import similar_items
from ml.recommenders.options import KnnOptions
from ml.recommenders.study import CannotRun, Study
from ml.snapshot import Snapshot

Predictor = Callable[[np.ndarray], np.ndarray]
"""From members' rows to [members, targets] of scores."""

_MIN_LINKS = 20
_QUERIES = 1000


def _whin(relation: Relation, study: Study) -> Predictor:
    """Eq. 2's decoder, pre-trained as the settings say."""
    material, texts = study.material, study.material.texts.means
    whin, _ = pretrain(study.snapshot, texts, material.config.whin, study.rng(), material.device)
    with torch.no_grad():
        embeddings = whin(whin.prepare(study.snapshot, texts))[-1]
    members, targets = embeddings[relation.source.label], embeddings[relation.target.label]

    @torch.no_grad()
    def row(member: int) -> np.ndarray:
        source = members[member].expand_as(targets)
        return whin.link_logits(source, RELATIONS.index(relation), targets).cpu().numpy()

    return lambda rows: np.stack([row(member) for member in rows])


def _commonest(relation: Relation, study: Study) -> Predictor:
    counts = study.snapshot.matrix(relation).sum(axis=0)
    return lambda rows: np.tile(counts, (len(rows), 1))


def _cooccurring(study: Study) -> Predictor:
    """ItemKNN, with skills as the items."""
    held = study.snapshot.matrix(MASTERS)
    similar = flipped(similar_items(held, KnnOptions()))
    return lambda rows: product(held[rows], similar)


def _adamic_adar(study: Study) -> Predictor:
    """Shared connections, each worth less the more it has."""
    known = study.snapshot.matrix(CONNECTED_TO)
    discounted = scale_columns(known, 1 / np.log(known.sum(axis=0).clip(min=2)))
    return lambda rows: product(discounted[rows], known)


RELATION = {Task.skills: MASTERS, Task.connections: CONNECTED_TO}
PREDICTORS: dict[Task, dict[str, Callable[[Study], Predictor]]] = {
    task: {"whin": partial(_whin, RELATION[task]), name: baseline, "pop": partial(_commonest, RELATION[task])}
    for task, name, baseline in (
        (Task.skills, "itemknn", _cooccurring),
        (Task.connections, "adamic-adar", _adamic_adar),
    )
}


class LinkExam:
    def __init__(self, whole: Snapshot, task: Task, rng: np.random.Generator, lists: int = _QUERIES) -> None:
        self._relation = relation = RELATION[task]
        if (count := len(whole.links(relation))) < _MIN_LINKS:
            raise CannotRun(f"Predicting members' {task} needs at least {_MIN_LINKS}, and found {count}.")
        self.known = whole.keeping({relation: rng.permutation(count) >= count // 10})
        self._hidden = whole.matrix(relation) > self.known.matrix(relation)
        self._asked = rng.permutation(np.flatnonzero(np.diff(self._hidden.indptr)))[: lists or _QUERIES]
        self._weights = weighings(len(self._asked), rng)

    def marks(self, predictor: Predictor) -> Marks:
        ranked = np.full((len(self._asked), DEPTH), -1)
        for block in blocks(len(self._asked), self._hidden.shape[1]):
            members = self._asked[block]
            scores = predictor(members)
            scores[self.known.matrix(self._relation)[members].nonzero()] = -np.inf
            if self._relation.undirected:
                scores[np.arange(len(members)), members] = -np.inf
            best, targets = largest(scores, DEPTH)
            ranked[block, : best.shape[1]] = np.where(best > -np.inf, targets, -1)
        return mark_lists(ranked, {EVERYONE: self._hidden[self._asked]}, self._weights)
