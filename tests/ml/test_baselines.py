"""What sets each model apart, on graphs small enough to work out by hand."""

import sys

import numpy as np
import pytest
import torch
from scipy import sparse
from torch_geometric.nn import LightGCN

from graphdb.errors import NearhireError
from graphdb.schema import APPLIED_TO, CONNECTED_TO, JOB, MEMBER
from ml.matrices import damped
from ml.neural.subgraphs import around_applications, induced
from ml.pool import Pool
from ml.recommenders.lightgcn import Smoothing, csr_tensor
from ml.recommenders.registry import Spec
from ml.recommenders.study import CannotRun, Study

HALF = 0.5**0.5


@pytest.fixture(scope="module")
def study(make_snapshot, make_material):
    members = [("nurse", "", "care"), ("Chef", "nurse", "food"), ("chef", "", "care")]
    jobs = [("nurse", "", "care"), ("chef", "", "food")]
    nodes = {
        node: [{"titles": [title], "body": body, "industry": industry} for title, body, industry in rows]
        for node, rows in ((MEMBER, members), (JOB, jobs))
    }
    return Study(make_material(make_snapshot(nodes, {APPLIED_TO: [(0, 0, 1), (1, 0, 2), (1, 1, 3)]})))


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    file = tmp_path_factory.mktemp("vectors") / "words, v2.txt"
    file.write_text("4 4\nNurse 2 0 0 0\nchef 0 2 0 0\ncare 0 0 2 0\nfood 0 0 0 2\n")
    return file


def grid(study, model, side=JOB):
    snapshot = study.snapshot
    pool = Pool(snapshot, snapshot.jobs(snapshot.listed(JOB)), side, study.material.config)
    return Spec.parse(model).fit(study)(pool).grid(pool.queries)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("emb:text=titles", [[1, 0, 0], [0, 1, 1]]),
        ("emb:text=full", [[1, 6**-0.5, 0.5], [0, 2 * 6**-0.5, 0.5]]),
        ("emb:text=titles+industry", [[1, 0, 0.2], [0, 1, 0.8]]),
        ("emb-uh:text=titles", [[HALF, HALF, HALF], [0, 1, 1]]),
        ("emb-uhl:text=titles", [[0, 1, 1], [0, 1, 1]]),
        ("emb-ih:text=titles", [[1, HALF, 0], [0, HALF, 0]]),
        ("emb-ihl:text=titles", [[1, 0, 0], [0, 1, 0]]),
    ],
)
def test_the_emb_models_on_vectors_from_a_file(study, vectors, model, expected):
    found = grid(study, f"{model},encoder=word2vec,file={vectors}")
    assert found == pytest.approx(np.array(expected), abs=1e-6)


def test_pop_and_itemknn_count_applications(study):
    assert grid(study, "pop").tolist() == [[1, 2, 0]] * 2
    assert grid(study, "pop", MEMBER).tolist() == [[2, 1]] * 3
    assert grid(study, "itemknn:shrink=0")[1, [0, 2]] == pytest.approx([HALF, 0])
    assert grid(study, "itemknn:shrink=2", MEMBER)[0, 1] == pytest.approx(1 / 12**0.5)


def test_a_bad_file_and_a_missing_gensim_are_reasons(study, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("not vectors at all")
    for name in ("notes.txt", "absent.bin"):
        with pytest.raises(CannotRun, match=f"Cannot read .*{name}"):
            grid(study, f"emb:encoder=word2vec,file={tmp_path / name}")
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(CannotRun, match=r"nearhire\[gensim\]"):
        grid(study, "emb:encoder=doc2vec")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("bert", "There is no model 'bert'. Choose from ranker, "),
        ("pop:size=3", "pop has no option 'size'. It takes filter."),
        ("hgt:size=7", "size: Input should be a multiple of 2"),
        ("emb:text", "text: Input should be 'titles'"),
        ("emb:size=50", "has its own size"),
        ("emb:file=words.txt", "file goes with encoder=word2vec"),
    ],
)
def test_a_bad_name_or_option_is_named(model, message):
    with pytest.raises(NearhireError, match=message):
        Spec.parse(model)


def test_the_preset_has_the_papers_settings():
    wanted = {"size": 32, "tokens": 128, "skills": 10, "layers": 2, "hops": 3, "neighbours": 5}
    assert Spec("csagnn-paper").options.model_dump(include=set(wanted)) == wanted


def test_lightgcn_smoothing_equals_pygs_in_values_and_gradients(make_market):
    applied = make_market(60, 30, 120).matrix(APPLIED_TO)
    both_ways = sparse.block_array([[None, applied], [applied.T, None]], format="csr")
    plain = LightGCN(90, 8, 3)
    table, adjacency = plain.embedding.weight, csr_tensor(damped(both_ways, 0.5, 0.5), torch.device("cpu"))
    edges = torch.from_numpy(np.stack(both_ways.nonzero())).long()
    results = Smoothing.apply(table, adjacency, 3), plain.get_embedding(edges)
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(z.sin().sum(), table) for z in results))


def test_a_sampled_subgraph_keeps_to_its_hops_and_neighbours(make_snapshot):
    star = [(0, leaf) for leaf in range(1, 21)]
    chains = [(member, member + 20) for member in range(1, 41)]
    graph = make_snapshot(
        {MEMBER: [{}] * 61, JOB: [{}] * 2}, {CONNECTED_TO: star + chains, APPLIED_TO: [(0, 1)]}
    )
    kept = around_applications(graph, (5, 5), np.random.default_rng(0))
    assert [part.sum() for part in np.split(kept[MEMBER], [1, 21, 41])] == [1, 5, 5, 0]
    part = induced(graph, kept)
    assert part.nodes[JOB]["id"].tolist() == ["Job0001"] and part.matrix(APPLIED_TO)[0, 0]
    assert not (part.matrix(CONNECTED_TO) != graph.matrix(CONNECTED_TO)[kept[MEMBER]][:, kept[MEMBER]]).nnz
