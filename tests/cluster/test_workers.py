"""The cluster's results beside those of one process, with workers killed on the way."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch

from graphdb.errors import NearhireError
from graphdb.schema import JOB, MEMBER, SIDES
from ml.cluster import parcels
from ml.cluster.config import ClusterConfig
from ml.cluster.joining import joined
from ml.config import Device, MatchingConfig, ModelName
from ml.matcher import Matcher
from ml.material import Material
from ml.renewal import updating
from ml.renewal.config import RefreshConfig
from ml.renewal.scoring import score
from ml.training import train
from tests.cluster import mishaps
from tests.ml.conftest import QUICK, market_of
from tests.ml.test_renewal import edited
from tests.ml.test_training import lists, same_trade

FATAL_STEP = 5


@pytest.fixture(scope="module")
def cluster(address):
    with (
        pytest.MonkeyPatch.context() as patch,
        joined(ClusterConfig(address=address), Device.auto) as cluster,
    ):
        patch.setattr(parcels, "_LARGE_BYTES", 4096)  # as if the graph were large
        assert cluster.layout().workers == 2
        yield cluster


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    shared = tmp_path_factory.mktemp("cache")

    def material(cluster=None, snapshot=None, cache=shared, **settings):
        config = MatchingConfig(**QUICK, **settings)
        return Material(snapshot or market_of(), config, cache / "text.sqlite", torch.device("cpu"), cluster)

    return material


@pytest.fixture(scope="module")
def trained(cluster, make, tmp_path_factory):
    """The matcher, and the folder of each stage's notes. A worker is killed while CSAGNN trains."""
    together, notes = cluster.together, []

    def watching(work, *others):
        notes.append(tmp_path_factory.mktemp("steps"))
        return together(partial(mishaps.watched, notes[-1], FATAL_STEP * (len(notes) - 1), work), *others)

    material = make()
    material.cluster = cluster  # so that this process encodes
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cluster, "together", watching)
        return Matcher(train(material), material), notes


@pytest.fixture
def killed(cluster, monkeypatch, tmp_path):
    """A file that exists once a worker has been killed, as one will be."""
    mark, spread = tmp_path / "killed", cluster.map
    monkeypatch.setattr(
        cluster, "map", lambda work, *rest: spread(partial(mishaps.fatal_once, mark, work), *rest)
    )
    return mark


def steps(folder, rank, attempt):
    return pd.read_csv(folder / f"{rank} {attempt}", sep=" ", names=["weights", "gradients"], dtype=str)


def assert_same_but_for_ties(one, other):
    """Rounding depends on the size of a block, and may swap two pairs whose scores are all but equal."""
    places = ["rank", "score", "too_far"]
    pd.testing.assert_frame_equal(one[places], other[places], atol=1e-4)
    both = one.merge(other, on=["job_id", "member_id"])
    assert len(both) > 0.995 * len(one)
    for name in "score", "csagnn_score":
        assert np.allclose(both[f"{name}_x"], both[f"{name}_y"], atol=1e-4)


def test_workers_draw_their_own_batches_and_keep_equal_weights(trained):
    for attempt, folder in enumerate(trained[1]):
        first, second = (steps(folder, rank, attempt) for rank in range(2))
        assert len(first) >= 30
        assert first["weights"].equals(second["weights"])
        assert first["weights"].nunique() > 20
        assert (first["gradients"] != second["gradients"]).all()


def test_training_repeats_the_same_steps_after_a_kill_and_learns(trained):
    matcher, (_, folder) = trained
    assert len(cut_short := steps(folder, 1, 0)) == FATAL_STEP
    assert cut_short.equals(steps(folder, 1, 1).head(FATAL_STEP))
    assert matcher.model.card.report.link_auc > 0.65
    assert same_trade(lists(matcher, top=5, model=ModelName.csagnn)) > 0.6
    assert same_trade(lists(matcher, top=5)) > 0.9


def test_encodings_are_those_of_one_process_despite_a_kill(cluster, make, killed, tmp_path):
    texts = [f"nurse {'of ward ' * (n % 5)}{n % 150}" for n in range(200)]
    spread, alone = make(cluster, cache=tmp_path).texts.encoder, make().texts.encoder
    assert np.allclose(spread.means(texts), alone.means(texts), atol=0.02)
    for one, other in zip(spread.tokens(texts), alone.tokens(texts), strict=True):
        assert np.allclose(one, other, atol=0.06)
    assert killed.exists()


def test_scores_are_those_of_one_process_despite_a_kill(cluster, make, killed, monkeypatch):
    monkeypatch.setattr(updating, "BLOCK_CELLS", 0)
    monkeypatch.setattr(updating, "_CHECKED", 20)
    model, config, old = train(make()), RefreshConfig(min_overlap=0), None
    for snapshot in (
        market_of(),
        edited(edited(market_of(), MEMBER, [6], titles=["chef"]), JOB, [9], titles=["chef"]),
    ):
        search = {} if old else {"exact_pairs": 0}  # approximate the first time, and then exact
        materials = (make(where, snapshot, **search) for where in (None, cluster))
        alone, spread = (score(Matcher(model, material), old, config) for material in materials)
        for side in SIDES:
            assert_same_but_for_ties(spread.lists[side], alone.lists[side])
        old = alone.ledger
    assert spread.ranked == alone.ranked < 200  # so the second time, lists were updated
    assert killed.exists()


def test_an_array_is_put_in_the_store_once_and_arrives_as_it_left(cluster):
    store, array = parcels.Store(), np.asfortranarray(np.arange(6000.0).reshape(60, 100))
    tensors = [torch.arange(6000).view(60, 100).T, torch.tensor(0.5).bfloat16(), torch.zeros(3, 0)]
    first, second = (parcels.Parcel.of([array, array, *tensors], store) for _ in range(2))
    assert first.refs == second.refs
    assert len(first.refs) == 2
    one, same, *arrived = second.opened(torch.device("cpu"))
    assert one is same
    assert one.flags.writeable
    assert np.array_equal(one, array)
    torch.testing.assert_close(arrived, tensors, rtol=0, atol=0)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (NearhireError("The GPU is full."), r"^The GPU is full\.$"),
        (ValueError("odd\nand long"), r"^The work failed on the cluster \(ValueError: odd\)\. [^\n]+$"),
    ],
)
def test_a_failure_on_a_worker_is_one_message(cluster, error, message):
    def fail(held, part):
        raise error

    with pytest.raises(NearhireError, match=message):
        list(cluster.map(fail, torch.nn.Identity(), list, 1, "Failing"))
