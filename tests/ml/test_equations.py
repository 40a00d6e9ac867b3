"""The RGCN and CSAGNN on a tiny graph, against the paper's equations in plain loops of NumPy."""

import numpy as np
import pytest
import torch

from graphdb import schema
from graphdb.schema import JOB, MEMBER, NODE_TYPES, SKILL
from ml.config import CsagnnConfig, WhinConfig
from ml.neural.csagnn import Csagnn
from ml.neural.hetero import EDGE_TYPES
from ml.neural.scene import Scene
from ml.neural.whin import Whin

KNOWS = [(0, 1), (0, 2), (0, 3), (1, 2)]
MASTERS = [(0, 0), (1, 0), (1, 1), (2, 2)]
REQUIRES = [(0, 0), (0, 1)]
STATED = {
    schema.CONNECTED_TO: KNOWS,
    schema.MASTERS: MASTERS,
    schema.REQUIRES: REQUIRES,
    schema.APPLIED_TO: [(0, 0), (1, 0), (1, 1)],
    schema.WORKED_AT: [(2, 0), (3, 0)],
    schema.STUDIED_AT: [(0, 0)],
    schema.POSTED: [(0, 1)],
}
LINKS = STATED | {schema.CO_APPLY: [(0, 1)], schema.CO_APPLIED: [(0, 1)]}
TEXTS = {
    MEMBER: ["nurse on night shifts", "senior python developer", "chef", "", "lawyer who knows nobody"],
    JOB: ["developer", "cook"],
    SKILL: ["python", "sql", "baking"],
    schema.COMPANY: ["Contoso"],
    schema.SCHOOL: ["Polytechnic"],
}


@pytest.fixture(scope="module")
def material(make_snapshot, make_material):
    nodes = {node: [{"body": text} for text in texts] for node, texts in TEXTS.items()}
    return make_material(make_snapshot(nodes, STATED))


@pytest.fixture(scope="module")
def whin(material):
    torch.manual_seed(0)
    whin = Whin.reading(material.texts.means, WhinConfig(size=6), material.device)
    for layer in whin.layers:
        torch.nn.init.normal_(layer.bias)
    return whin


def arrays(module):
    return {name: weights.double().numpy() for name, weights in module.state_dict().items()}


def linear(weights, name, vector):
    return weights[f"{name}.weight"] @ vector + weights.get(f"{name}.bias", 0)


def mlp(weights, name, *vectors):
    return linear(weights, f"{name}.2", np.maximum(linear(weights, f"{name}.0", np.concatenate(vectors)), 0))[
        0
    ]


def ends(pairs, start):
    return [end for first, end in pairs if first == start]


@torch.no_grad()
def test_the_rgcn_equals_equations_1_and_2(material, whin):
    graph, w = whin.prepare(material.snapshot, material.texts.means), arrays(whin)
    heard = {}  # for each kind of edge, its (receiver, sender) pairs
    for relation, pairs in LINKS.items():
        source, target = relation.source.label, relation.target.label
        heard[source, relation.type, target] = [(b, a) for a, b in pairs] + pairs * relation.undirected
        if not relation.undirected:
            heard[target, f"rev_{relation.type}", source] = pairs

    def z(label, node, layer):
        if layer == 0:
            return graph.inputs[label][node].double().numpy()
        name = f"layers.{layer - 1}"
        total = z(label, node, layer - 1) @ w[f"{name}.root"] + w[f"{name}.bias"]
        for kind, pairs in heard.items():
            senders = ends(pairs, node) if kind[2] == label else []
            for sender in senders:
                total += (
                    z(kind[0], sender, layer - 1) @ w[f"{name}.weight"][EDGE_TYPES.index(kind)] / len(senders)
                )
        return np.maximum(total, 0) if layer < 2 else total

    found = whin(graph)[-1]
    for node in NODE_TYPES:
        expected = np.array([z(node.label, row, 2) for row in range(len(TEXTS[node]))])
        assert found[node.label].numpy() == pytest.approx(expected, abs=1e-5)

    member, skill, relation = z("Member", 1, 2), z("Skill", 2, 2), schema.RELATIONS.index(schema.MASTERS)
    expected = mlp(w, "decoder", member, w["relations.weight"][relation], skill) + member @ skill / 6**0.5
    assert whin.link_logits(found["Member"][1], relation, found["Skill"][2]) == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("neighbours", [(), (5,), (5, 5), (2, 2, 1)])
def test_csagnn_equals_equations_4_to_12(material, whin, neighbours):
    config = CsagnnConfig(form="paper", size=4, heads=2, skills=10, tokens=128, neighbours=neighbours)
    scene = Scene(material.snapshot, material.texts, whin, config)
    torch.manual_seed(1)
    model = Csagnn(config, 6)
    w, z = arrays(model), {node: scene.embeddings(node).double().numpy() for node in (MEMBER, JOB, SKILL)}

    def skills(node, pairs, row):
        return [z[SKILL][skill] for skill in ends(pairs, row)] or [z[node][row]]

    def attention(query, tokens):
        q = linear(w, "attention.query", query)
        k, v = (np.array([linear(w, f"attention.{part}", t) for t in tokens]) for part in ("key", "value"))
        heads = []
        for head in (slice(0, 2), slice(2, 4)):
            weights = np.exp(k[:, head] @ q[head] / 2**0.5)
            heads.append(weights / weights.sum() @ v[:, head])
        return linear(w, "attention.out", np.concatenate(heads))

    def d(member, job):
        a, b = np.mean(skills(MEMBER, MASTERS, member), 0), np.mean(skills(JOB, REQUIRES, job), 0)  # eq. 6
        return a @ b / np.sqrt(a @ a * (b @ b)) + 1.001  # eq. 7, shifted above 0

    def h(member, job, layer, hop=0):
        if layer == 0:
            tokens = scene.profiles.tokens[member, : scene.profiles.lengths[member]].double().numpy()
            asked = [attention(s, tokens) for s in skills(JOB, REQUIRES, job) if len(tokens)]
            return np.r_[np.mean(asked or [np.zeros(4)], 0), z[MEMBER][member]]  # eq. 4 and 5
        known = ends(KNOWS + [(b, a) for a, b in KNOWS], member)
        kept = sorted(known, key=lambda other: -d(other, job))[: neighbours[hop]]
        message = np.zeros(10)
        for other in kept:
            message += (
                d(other, job) / sum(d(o, job) for o in kept) * h(other, job, layer - 1, hop + 1)
            )  # eq. 9
        own = linear(w, f"own.{layer - 1}", h(member, job, layer - 1, hop))
        return np.maximum(linear(w, f"heard.{layer - 1}", message) + own, 0)  # eq. 8

    def y(member, job):
        final = np.mean([h(member, job, layer) for layer in range(len(neighbours) + 1)], 0)  # eq. 10
        text = linear(w, "job_text", scene.job_texts[job].double().numpy())
        return mlp(w, "scorer", final, text, z[JOB][job])  # eq. 11 and 12

    members, jobs = np.divmod(np.arange(10), 2)
    found = model.score(scene, scene.job_side(material.snapshot.jobs(np.arange(2))), jobs, members)
    assert found == pytest.approx(list(map(y, members, jobs)), abs=1e-5)
    assert len(set(found.round(6))) == 10
