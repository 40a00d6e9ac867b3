import numpy as np
import pytest
import torch

from graphdb.schema import JOB, NODE_TYPES, POSTED, RELATIONS, REQUIRES
from ml.config import WhinConfig
from ml.neural.hetero import EDGE_TYPES, backward, forward, hetero_data
from ml.neural.whin import Whin


@pytest.fixture
def market(make_market):
    return make_market(60, 30, 120)


@pytest.fixture
def data(market):
    rng = np.random.default_rng(0)
    return hetero_data(market, {n: rng.normal(size=(market.count(n), 20)).astype("f") for n in NODE_TYPES})


def test_hetero_data_has_five_node_types_and_nine_relations_both_ways(market, data):
    assert data.validate()
    assert len(data.node_types) == 5
    assert data.is_undirected()
    for relation in RELATIONS:
        assert (
            data[forward(relation)].num_edges == len(market.links(relation)) * (1 + relation.undirected) > 0
        )


@pytest.mark.parametrize("layers", [1, 3])
def test_the_fast_encoder_equals_rgcnconv_in_values_and_gradients(data, layers):
    torch.manual_seed(0)
    whin = Whin(WhinConfig(size=8, layers=layers), 20)
    graph = whin.prepare(data)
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
    market, rng = make_market(60, 30, 0), np.random.default_rng(0)
    data = hetero_data(market, {n: rng.normal(size=(market.count(n), 20)).astype("f") for n in NODE_TYPES})
    whin, jobs = Whin(WhinConfig(size=8), 20), market.jobs(np.arange(30))
    states = whin(whin.prepare(data))
    links = {backward(REQUIRES): jobs.skills, forward(POSTED): jobs.company}
    outside = whin.embed_outside(JOB.label, data[JOB.label].x, links, states)
    torch.testing.assert_close(outside, states[-1][JOB.label], atol=1e-5, rtol=1e-4)
