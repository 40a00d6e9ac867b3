"""WHIN pre-training: predict hidden links of all nine relations, on the whole graph or a sample of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn import functional

from graphdb.schema import METAPATHS, NODE_TYPES, RELATIONS, NodeType, Relation
from ml.config import WhinConfig
from ml.neural.device import has_bfloat16
from ml.neural.loop import fit
from ml.neural.subgraphs import around_applications, induced
from ml.neural.whin import Prepared, Whin
from ml.snapshot import Snapshot

_VALIDATION_SHARE, _ROUND_SHARE = 0.05, 0.2
_LINKS_FOR_AUC = 50
_BATCH_LINKS = 2048
"""For each relation."""
WHOLE_NODES = 300_000
"""In a larger graph a step works on the subgraph around its links, at a cost that no longer grows."""
_SUBGRAPH_LINKS, _SUBGRAPH_NEIGHBOURS = 512, 4


@dataclass(frozen=True, eq=False)
class Split:
    visible: Snapshot
    hidden: dict[Relation, np.ndarray]
    """[2, links] for each relation that has any."""


def split_links(snapshot: Snapshot, share: float, rng: np.random.Generator) -> Split:
    """Hide a share of the linked pairs. A metapath edge is hidden when the applications behind it are."""
    kept, lost = {}, {}
    for relation in RELATIONS:
        if relation not in METAPATHS:
            source, target = (snapshot.links(relation)[end].to_numpy() for end in ("source", "target"))
            # Links are in order, and two roles at one company must go together.
            new = (np.diff(source, prepend=-1) != 0) | (np.diff(target, prepend=-1) != 0)
            kept[relation] = (rng.random(len(new) + 1) >= share)[new.cumsum()]
            hidden = np.flatnonzero(new > kept[relation])
            links = np.stack([source[hidden], target[hidden]])
            lost[relation] = np.hstack([links, links[::-1]]) if relation.undirected else links
    visible = snapshot.keeping(kept)
    lost |= {r: np.stack((snapshot.matrix(r) > visible.matrix(r)).nonzero()) for r in METAPATHS}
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
    dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
    seen = whin.prepare(validation.visible, texts, dtype)

    def losses() -> Iterator[Tensor]:
        part, features = validation.visible, texts
        if config.sampling:
            kept = around_applications(part, config.sampling, rng)
            part, features = induced(part, kept), {node: texts[node][kept[node]] for node in texts}
        split = split_links(part, _ROUND_SHARE, rng)
        graph = whin.prepare(split.visible, features, dtype)
        whole = sum(map(part.count, NODE_TYPES)) <= WHOLE_NODES
        while split.hidden:
            batch = _batch(split, rng, _BATCH_LINKS if whole else _SUBGRAPH_LINKS, device)
            yield _loss(_logits(whin, *((graph, batch) if whole else _around(graph, batch, config, rng))))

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


def _around(
    graph: Prepared, batch: Mapping[Relation, Tensor], config: WhinConfig, rng: np.random.Generator
) -> tuple[Prepared, dict[Relation, Tensor]]:
    """The subgraph that a batch needs, and the batch in its numbers."""
    ends = {r: ((r.source.label, links[:1]), (r.target.label, links[1:])) for r, links in batch.items()}
    seeds = defaultdict(list)
    for label, nodes in chain(*ends.values()):
        seeds[label].append(nodes.flatten())
    wanted = {label: torch.cat(parts).cpu().numpy() for label, parts in seeds.items()}
    part, rows = graph.around(wanted, config.layers, _SUBGRAPH_NEIGHBOURS, rng)
    return part, {
        relation: torch.cat([torch.bucketize(nodes, nodes.new_tensor(rows[label])) for label, nodes in both])
        for relation, both in ends.items()
    }


def _logits(whin: Whin, graph: Prepared, batch: Mapping[Relation, Tensor]) -> Tensor:
    """[3, links]: of the true link and of its two corruptions."""
    embeddings = {label: states.float() for label, states in whin(graph)[-1].items()}
    logits = []
    for relation, nodes in batch.items():
        targets = functional.embedding(nodes[1:], embeddings[relation.target.label])
        sources = functional.embedding(nodes[0], embeddings[relation.source.label])
        logits.append(whin.link_logits(sources, RELATIONS.index(relation), targets))
    return torch.cat(logits, dim=1)


def _loss(logits: Tensor) -> Tensor:
    """Eq. 3."""
    labels = logits.new_tensor([[1.0], [0.0], [0.0]]).expand_as(logits)
    return functional.binary_cross_entropy_with_logits(logits, labels)
