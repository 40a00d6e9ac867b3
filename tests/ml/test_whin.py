import numpy as np
import pytest
import torch

from graphdb.schema import CONNECTED_TO, JOB, MEMBER, NODE_TYPES, POSTED, RELATIONS, REQUIRES
from ml.config import WhinConfig
from ml.neural import pretraining
from ml.neural.device import seeded
from ml.neural.hetero import EDGE_TYPES, backward, forward, hetero_data
from ml.neural.whin import Whin


@pytest.fixture
def market(make_market):
    return make_market(60, 30, 120)


@pytest.fixture
def data(market):
    return hetero_data(market, texts_of(market))


def texts_of(market):
    rng = np.random.default_rng(0)
    return {node: rng.normal(size=(market.count(node), 20)).astype("f") for node in NODE_TYPES}


def test_hetero_data_has_five_node_types_and_nine_relations_both_ways(market, data):
    assert data.validate()
    assert len(data.node_types) == 5
    assert data.is_undirected()
    for relation in RELATIONS:
        assert (
            data[forward(relation)].num_edges == len(market.links(relation)) * (1 + relation.undirected) > 0
        )


@pytest.mark.parametrize("layers", [1, 3])
def test_the_fast_encoder_equals_rgcnconv_in_values_and_gradients(market, data, layers):
    torch.manual_seed(0)
    whin = Whin(WhinConfig(size=8, layers=layers), 20)
    graph = whin.prepare(market, texts_of(market))
    fast = torch.cat([whin(graph)[-1][label] for label in data.node_types])

    flat = data.to_homogeneous(node_attrs=[])
    edge_type = torch.tensor([EDGE_TYPES.index(edge) for edge in data.edge_types])[flat.edge_type]
    plain = torch.cat([graph.inputs[label] for label in data.node_types])
    for number, layer in enumerate(whin.layers):
        plain = layer(plain.relu() if number else plain, flat.edge_index, edge_type)

    torch.testing.assert_close(fast, plain, atol=1e-4, rtol=1e-4)
    gradients = [
        torch.autograd.grad(z.square().mean(), list(whin.layers.parameters())) for z in (fast, plain)
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_a_job_embedded_from_outside_gets_the_embedding_it_has_inside(make_market):
    market = make_market(60, 30, 0)
    texts = texts_of(market)
    whin, jobs = Whin(WhinConfig(size=8), 20), market.jobs(np.arange(30))
    states = whin(whin.prepare(market, texts))
    links = {backward(REQUIRES): jobs.skills, forward(POSTED): jobs.company}
    outside = whin.embed_outside(JOB.label, torch.from_numpy(texts[JOB]), links, states)
    torch.testing.assert_close(outside, states[-1][JOB.label], atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("layers", [1, 2, 3])
def test_a_subgraph_with_every_neighbour_embeds_its_seeds_as_the_whole_graph_does(market, layers):
    whin, seeds = (
        Whin(WhinConfig(size=8, layers=layers), 20),
        {"Member": np.array([7, 3]), "Job": np.array([9])},
    )
    graph = whin.prepare(market, texts_of(market))
    part, rows = graph.around(seeds, layers, 60, np.random.default_rng(0))
    for label, nodes in seeds.items():
        found = whin(part)[-1][label][np.searchsorted(rows[label], nodes)]
        torch.testing.assert_close(found, whin(graph)[-1][label][nodes], atol=1e-5, rtol=1e-4)


def test_a_subgraph_takes_few_of_a_hubs_neighbours_and_any_of_them(make_snapshot):
    star = make_snapshot({MEMBER: [{}] * 41}, {CONNECTED_TO: [(0, leaf) for leaf in range(1, 41)]})
    graph, rng = Whin(WhinConfig(), 20).prepare(star, texts_of(star)), np.random.default_rng(0)
    drawn = [graph.around({"Member": np.array([0])}, 2, 4, rng)[1]["Member"] for _ in range(100)]
    assert {len(rows) for rows in drawn} == {5}
    assert len(np.unique(drawn)) == 41


def test_pretraining_on_subgraphs_learns_about_as_well_as_on_the_whole_graph(matcher, monkeypatch):
    material = matcher.material

    def auc():
        with seeded(0):
            given = material.snapshot, material.texts.means, material.config.whin
            return pretraining.pretrain(*given, np.random.default_rng(0), material.device)[1]

    whole = auc()
    monkeypatch.setattr(pretraining, "WHOLE_NODES", 0)
    assert whole != auc() > whole - 0.05 > 0.6
