"""WHIN pre-training: predict hidden links of all nine relations, on the whole graph or a sample of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn import functional

from graphdb.schema import METAPATHS, RELATIONS, NodeType, Relation
from ml.config import WhinConfig
from ml.neural.hetero import hetero_data
from ml.neural.loop import fit
from ml.neural.subgraphs import around_applications, induced
from ml.neural.whin import Prepared, Whin
from ml.snapshot import Snapshot

_VALIDATION_SHARE, _ROUND_SHARE = 0.05, 0.2
_LINKS_FOR_AUC = 50
_BATCH_LINKS = 2048
"""For each relation."""


@dataclass(frozen=True, eq=False)
class Split:
    visible: Snapshot
    hidden: dict[Relation, np.ndarray]
    """[2, links] for each relation that has any."""


def split_links(snapshot: Snapshot, share: float, rng: np.random.Generator) -> Split:
    """Hide a share of the linked pairs. A metapath edge is hidden when the applications behind it are."""
    kept = {}
    for relation in RELATIONS:
        if relation not in METAPATHS:
            links = snapshot.links(relation)
            # Links are in order, and two roles at one company must go together.
            pair = links[["source", "target"]].diff().ne(0).any(axis=1).cumsum().to_numpy()
            kept[relation] = (rng.random(len(links) + 1) >= share)[pair]
    visible = snapshot.keeping(kept)
    lost = {r: np.stack((snapshot.matrix(r) > visible.matrix(r)).nonzero()) for r in RELATIONS}
    return Split(visible, {relation: links for relation, links in lost.items() if links.size})


def validation_links(
    snapshot: Snapshot, rng: np.random.Generator, device: torch.device
) -> tuple[Split, dict[Relation, Tensor]]:
    """The split that decides when to stop, and a batch of what it hides."""
    split = split_links(snapshot, _VALIDATION_SHARE, rng)
    return split, _batch(split, rng, 4 * _BATCH_LINKS, device)


def pretrain(
    snapshot: Snapshot,
    texts: Mapping[NodeType, np.ndarray],
    config: WhinConfig,
    rng: np.random.Generator,
    device: torch.device,
) -> tuple[Whin, float | None]:
    """The encoder, and its AUC on links that it never saw, where the graph has enough to hold some out."""
    whin = Whin.reading(texts, config, device)
    validation, held_out = validation_links(snapshot, rng, device)
    if not held_out:
        return whin, None
    seen = whin.prepare(hetero_data(validation.visible, texts))

    def losses() -> Iterator[Tensor]:
        part, features = validation.visible, texts
        if config.sampling:
            kept = around_applications(part, config.sampling, rng)
            part, features = induced(part, kept), {node: texts[node][kept[node]] for node in texts}
        split = split_links(part, _ROUND_SHARE, rng)
        graph = whin.prepare(hetero_data(split.visible, features))
        while split.hidden:
            yield _loss(_logits(whin, graph, _batch(split, rng, _BATCH_LINKS, device)))

    fit(whin, losses, lambda: _loss(_logits(whin, seen, held_out)).item(), config, "Pre-training WHIN")
    with torch.no_grad():
        true, random, _ = _logits(whin, seen, held_out).cpu().numpy()
    auc = float(roc_auc_score(np.repeat([1, 0], len(true)), np.r_[true, random]))
    return whin, auc if len(true) >= _LINKS_FOR_AUC else None


def _batch(split: Split, rng: np.random.Generator, size: int, device: torch.device) -> dict[Relation, Tensor]:
    """[4, links]: sources, their targets, random nodes, and other links' targets (popular, so harder)."""
    batch = {}
    for relation, links in split.hidden.items():
        count = min(size, links.shape[1])
        source, target = links[:, rng.choice(links.shape[1], count, replace=False, shuffle=False)]
        random = rng.integers(split.visible.count(relation.target), size=count)
        batch[relation] = torch.from_numpy(np.stack([source, target, random, rng.permutation(target)])).to(
            device
        )
    return batch


def _logits(whin: Whin, graph: Prepared, batch: Mapping[Relation, Tensor]) -> Tensor:
    """[3, links]: of the true link and of its two corruptions."""
    embeddings = whin(graph)[-1]
    logits = []
    for relation, nodes in batch.items():
        targets = functional.embedding(nodes[1:], embeddings[relation.target.label])
        sources = functional.embedding(nodes[0], embeddings[relation.source.label]).expand_as(targets)
        logits.append(whin.link_logits(sources, RELATIONS.index(relation), targets))
    return torch.cat(logits, dim=1)


def _loss(logits: Tensor) -> Tensor:
    """Eq. 3."""
    labels = logits.new_tensor([[1.0], [0.0], [0.0]]).expand_as(logits)
    return functional.binary_cross_entropy_with_logits(logits, labels)
