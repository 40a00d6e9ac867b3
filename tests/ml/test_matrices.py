import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from ml import matrices

seeded = settings(derandomize=True, deadline=None, max_examples=40)


@seeded
@given(st.integers(1, 3000), st.integers(1, 60), st.integers(2, 10_000), st.integers(0, 99))
def test_largest_agrees_with_sorting_however_many_ties_there_are(width, count, levels, seed):
    values = np.random.default_rng(seed).integers(levels, size=(3, width)).astype(np.float32)
    top, columns = matrices.largest(values, count)
    assert np.array_equal(top, -np.sort(-values)[:, :count])
    assert np.array_equal(np.take_along_axis(values, columns, 1), top)
    assert all(len(set(row)) == len(row) for row in columns.tolist())


@seeded
@given(st.integers(0, 9), st.integers(0, 9), st.integers(1, 5), st.booleans(), st.integers(0, 99))
def test_nearest_keeps_the_largest_positive_products(queries, targets, count, dense, seed):
    rng = np.random.default_rng(seed)
    left, right = (rng.normal(size=(rows, 4)).astype(np.float32) for rows in (queries, targets))
    left = left[rng.integers(queries, size=queries)]  # some are equal
    expected = (left @ right.T).clip(min=0)
    expected[np.argsort(np.argsort(-expected)) >= count] = 0
    form = np.asarray if dense else sparse.csr_array
    assert np.allclose(matrices.nearest(form(left), form(right), count).toarray(), expected, atol=1e-5)


def test_padded_lists_the_largest_cells_first():
    matrix = sparse.csr_array([[1, 0, 3, 2], [0, 0, 0, 0], [0, 5, 0, 0]])
    assert matrices.padded(matrix, 2).tolist() == [[2, 3], [-1, -1], [1, -1]]


def test_take_gives_zeros_for_a_row_that_is_not_there():
    assert matrices.take(np.eye(2, dtype=np.float32), np.array([1, -1])).tolist() == [[0, 1], [0, 0]]
