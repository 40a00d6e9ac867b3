import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from graphdb.errors import NearhireError
from ml.neural import csagnn
from ml.neural.device import in_pieces_if_need_be


@settings(derandomize=True, max_examples=30)
@given(st.integers(1, 200), st.integers(1, 200))
def test_a_batch_that_does_not_fit_is_done_in_pieces(size, room):
    def doubled(batch):
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return batch * 2

    assert in_pieces_if_need_be(doubled, np.arange(size)).tolist() == list(range(0, 2 * size, 2))


def test_with_no_room_at_all_the_message_names_the_way_out():
    def full(batch):
        raise torch.OutOfMemoryError

    with pytest.raises(NearhireError, match="--device cpu"):
        in_pieces_if_need_be(full, np.arange(5))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.sampled_from([0, 1, 2, 700, 2048, 70_000]), max_size=6), st.integers(0, 300))
def test_every_pair_is_in_one_batch_of_bounded_size(counts, singles):
    counts = counts + [1] * singles
    jobs = np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))
    batches = list(csagnn._batches(jobs))
    assert sorted(place for batch in batches for place in batch) == list(range(len(jobs)))
    for batch in batches:
        distinct = len(set(jobs[batch]))
        assert distinct <= 128
        assert len(batch) <= (65_536 if distinct == 1 else 2048)
