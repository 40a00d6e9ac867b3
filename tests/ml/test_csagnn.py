"""The batched network against the paper's equations, worked out one pair at a time."""

import numpy as np
import pytest
import torch

from graphdb.schema import CONNECTED_TO, JOB, MASTERS, MEMBER, REQUIRES, SKILL
from ml.config import CsagnnConfig
from ml.neural.csagnn import Csagnn
from ml.neural.sampler import sample
from ml.neural.scene import Scene
from ml.neural.texts import TOKEN_SIZE


def scene_with(matcher, **config):
    scene = Scene(
        matcher.snapshot, matcher.material.texts, matcher.model.whin, CsagnnConfig(size=16, **config)
    )
    torch.manual_seed(0)
    return Csagnn(scene.config, 16), scene, scene.job_side(scene.snapshot.jobs(scene.snapshot.listed(JOB)))


def skills_of(scene, relation, row):
    skills = scene.snapshot.matrix(relation)[[row]].indices
    return scene.embeddings(SKILL)[skills] if len(skills) else scene.embeddings(relation.source)[[row]]


def relevance(scene, member, job):
    means = skills_of(scene, MASTERS, member).mean(0), skills_of(scene, REQUIRES, job).mean(0)  # eq. 6
    return float(torch.cosine_similarity(*means, dim=0))  # eq. 7


def plain_score(model, scene, member, job):
    own = model.attention
    attention = torch.nn.MultiheadAttention(16, own.heads, kdim=TOKEN_SIZE, vdim=TOKEN_SIZE)
    attention.q_proj_weight, attention.k_proj_weight = own.query.weight, own.key.weight
    attention.v_proj_weight, attention.out_proj = own.value.weight, own.out
    attention.in_proj_bias.data = torch.cat([own.query.bias, torch.randn(16), own.value.bias])

    def state(member, layer, hop):
        if layer == 0:
            tokens = scene.profiles.tokens[member, : scene.profiles.lengths[member]]
            context = torch.zeros(16)
            if len(tokens):
                context = attention(skills_of(scene, REQUIRES, job), tokens, tokens)[0].mean(0)  # eq. 4
            return torch.cat([context, scene.embeddings(MEMBER)[member]])  # eq. 5
        known = scene.snapshot.matrix(CONNECTED_TO)[[member]].indices
        weights = {other: relevance(scene, other, job) + 1.001 for other in known}
        kept = sorted(known, key=weights.get, reverse=True)[: scene.config.neighbours[hop]]
        heard = sum(weights[o] * state(o, layer - 1, hop + 1) for o in kept) / sum(
            map(weights.get, kept)
        )  # eq. 9
        return (
            model.heard[layer - 1](heard) + model.own[layer - 1](state(member, layer - 1, hop))
        ).relu()  # eq. 8

    layers = range(len(scene.config.neighbours) + 1)
    final = torch.stack([state(member, layer, 0) for layer in layers]).mean(0)  # eq. 10
    job_state = torch.cat([model.job_text(scene.job_texts[job]), scene.embeddings(JOB)[job]])  # eq. 11
    return float(model.scorer(torch.cat([final, job_state])))  # eq. 12


@torch.no_grad()
@pytest.mark.parametrize("neighbours", [(30,), (30, 30)])
def test_the_paper_form_equals_its_equations(matcher, neighbours):
    """Here members with the same skills tie in the sampler, so `test_equations.py` has the narrow hops."""
    model, scene, side = scene_with(matcher, form="paper", skills=10, neighbours=neighbours)
    members, jobs = np.array([0, 7, 7, 20, 101]), np.array([0, 1, 40, 33, 40])  # some have no skills or text
    expected = [plain_score(model, scene, member, job) for member, job in zip(members, jobs, strict=True)]
    assert model.score(scene, side, jobs, members) == pytest.approx(expected, abs=1e-5)


def test_a_score_does_not_depend_on_its_batch(matcher):
    model, scene, side = scene_with(matcher)
    rng = np.random.default_rng(0)
    jobs, members = rng.integers(90, size=5000), rng.integers(240, size=5000)
    alone = [model.score(scene, side, jobs[[pair]], members[[pair]])[0] for pair in range(0, 5000, 500)]
    assert model.score(scene, side, jobs, members)[::500] == pytest.approx(alone, abs=1e-4)


def test_the_sampler_keeps_the_connections_most_relevant_to_each_job(matcher):
    _, scene, side = scene_with(matcher, form="paper", neighbours=(2,))
    known = scene.snapshot.matrix(CONNECTED_TO)[[3]].indices
    trees = sample(scene, side, torch.arange(10, 16), torch.full((6,), 3))
    kept = trees.members[trees.levels[1][trees.children[0]]].tolist()
    for job, members in enumerate(kept, start=10):
        best = sorted((relevance(scene, other, job) for other in known), reverse=True)[:2]
        assert [relevance(scene, other, job) for other in members] == pytest.approx(best, abs=1e-5)
    assert len(set(map(tuple, kept))) > 1
    assert trees.weights[0].sum(dim=1).tolist() == pytest.approx([1] * 6)
