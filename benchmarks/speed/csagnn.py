"""CSAGNN in the paper's form and size, beside its equations worked out for each pair on its own.

The baseline batches pairs and uses torch's attention layer, but shares nothing between pairs.
"""

import numpy as np

from benchmarks.speed.harness import Row, apart, clock

BASELINE = "The per-pair equations, batched"
_SETTINGS = {
    "whin": {"size": 32},
    "csagnn": {"form": "paper", "skills": 10, "tokens": 128, "neighbours": [5, 5]},
}
_PAIRS, _STEPS, _BASELINE_BATCH = 1024, 10, 128


def rows(stage):
    stage.save_snapshot()
    work = f"CSAGNN training, {_STEPS} steps of {_PAIRS:,} pairs"
    yield Row(work, BASELINE, 5, apart(training, stage, True), apart(training, stage, False))
    ours, plain = apart(one_job, stage, True), apart(one_job, stage, False)
    gaps = abs(ours.facts.pop("scores") - plain.facts.pop("scores"))
    ours.facts = {"largest gap": float(gaps.max()), "share within 1e-5": float((gaps < 1e-5).mean())}
    yield Row("CSAGNN, one job against every member", BASELINE, 100, ours, plain)


def training(stage, ours):
    """On batches as training draws them: 64 applications, each with 7 other members and 7 other jobs."""
    import torch

    from ml.episodes import episodes
    from ml.neural.supervision import Lesson

    model, scene = _setting(stage)
    rng = np.random.default_rng(0)
    lesson = Lesson(episodes(scene.snapshot, 1, rng)[0], scene)
    batches = [lesson.batch(rng) for _ in range(_STEPS + 1)]
    optimizer = torch.optim.Adam(model.parameters())

    def step(batch):
        jobs, members = batch.jobs.flatten(), batch.members.flatten()
        optimizer.zero_grad()
        for part in torch.arange(len(jobs)).split(len(jobs) if ours else _BASELINE_BATCH):
            logits = (model if ours else _PerPair(model))(scene, lesson.side, jobs[part], members[part])
            labels = (part % batch.jobs.shape[1] == 0).to(logits)
            torch.nn.functional.binary_cross_entropy_with_logits(logits, labels).backward()
        optimizer.step()
        return logits.sum().item()  # waits for the device

    step(batches.pop())
    with clock() as result:
        list(map(step, batches))
    result.facts["pairs a second"] = _STEPS * _PAIRS / result.seconds
    return result


def one_job(stage, ours):
    import torch

    from graphdb.schema import JOB, MEMBER

    model, scene = _setting(stage)
    side = scene.job_side(scene.snapshot.jobs(scene.snapshot.listed(JOB)[:2]))

    @torch.no_grad()
    def scores(job, members):
        if ours:
            return model.score(scene, side, np.full(len(members), job), members)
        batches = scene.tensor(members).split(_BASELINE_BATCH)
        return (
            torch.cat([_PerPair(model)(scene, side, torch.full_like(b, job), b) for b in batches])
            .cpu()
            .numpy()
        )

    members = np.arange(scene.snapshot.count(MEMBER))
    scores(0, members[: len(members) if ours else _BASELINE_BATCH])
    with clock() as result:
        result.facts["scores"] = scores(1, members)
    return result


def _setting(stage):
    """Untrained weights cost what trained ones do."""
    import torch

    from ml.neural.csagnn import Csagnn
    from ml.neural.scene import Scene
    from ml.neural.whin import Whin

    torch.manual_seed(0)
    material = stage.material(**_SETTINGS)
    config = material.config
    whin = Whin.reading(material.texts.means, config.whin, material.device)
    scene = Scene(material.snapshot, material.texts, whin, config.csagnn)
    return Csagnn(config.csagnn, config.whin.size).to(material.device), scene


class _PerPair:
    def __init__(self, model):
        self.model = model

    def __call__(self, scene, side, jobs, members):
        import torch

        model, levels, weights = self.model, [members[:, None]], []
        for keep in scene.config.neighbours:
            known = scene.connections[levels[-1]].where(levels[-1][..., None] >= 0, -1)
            cosines = (scene.directions[known].flatten(1, 2) @ side.directions[jobs, :, None]).view_as(
                known
            )  # eq. 7
            best, places = ((cosines + 1.001) * (known >= 0)).topk(keep)
            levels.append(known.gather(2, places).flatten(1))
            weights.append(best / best.sum(dim=2, keepdim=True).clamp(min=1e-9))  # eq. 9
        states = self._initial(scene, side, jobs, torch.cat(levels, dim=1)).split(
            [x.shape[1] for x in levels], 1
        )
        roots = [states[0]]
        for own, heard in zip(model.own, model.heard, strict=True):
            states = [
                (
                    own(state) + heard((share[..., None] * below.unflatten(1, share.shape[1:])).sum(2))
                ).relu()  # eq. 8
                for state, below, share in zip(states, states[1:], weights, strict=False)
            ]
            roots.append(states[0])
        job = torch.cat([model.job_text(side.texts[jobs]), side.embeddings[jobs]], dim=1)  # eq. 11
        return model.scorer(torch.cat([torch.cat(roots, dim=1).mean(dim=1), job], dim=1))[:, 0]  # eq. 10, 12

    def _initial(self, scene, side, jobs, members):
        """Eq. 4 and 5: [pairs, nodes of its tree, size]."""
        import torch
        from torch.nn.functional import scaled_dot_product_attention

        from graphdb.schema import MEMBER, SKILL

        layer, skills = self.model.attention, side.skills[jobs]
        stated = (skills >= 0)[..., None]
        asking = (stated | ~stated.any(dim=1, keepdim=True))[:, None]
        queries = layer.query(scene.embeddings(SKILL)[skills].where(stated, side.embeddings[jobs, None]))
        lengths = scene.profiles.lengths[members]
        tokens = scene.profiles.tokens[:, : lengths.max()][members]
        mask = torch.arange(tokens.shape[2], device=tokens.device) < lengths.clamp(min=1)[..., None]
        parts = queries[:, None].expand(-1, members.shape[1], -1, -1), layer.key(tokens), layer.value(tokens)
        heads = [part.flatten(0, 1).unflatten(-1, (layer.heads, -1)).transpose(1, 2) for part in parts]
        attended = scaled_dot_product_attention(*heads, mask.flatten(0, 1)[:, None, None])
        each = layer.out(attended.transpose(1, 2).flatten(2)).unflatten(0, members.shape)
        context = (each * asking).sum(dim=2) / asking.sum(dim=2) * (lengths > 0)[..., None]
        return torch.cat([context, scene.embeddings(MEMBER)[members]], dim=2)
