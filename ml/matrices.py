"""The matrix operations that the signals and models share. Sparse matrices are float32 CSR throughout."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeAlias, TypeVar

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot
from threadpoolctl import threadpool_limits

T = TypeVar("T")
Matrix: TypeAlias = np.ndarray | sparse.csr_array

BLOCK_CELLS = 2_000_000
"""Products are worked out in blocks of about this many cells, so no members-by-jobs matrix ever exists."""
_THREADS = 8


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """1 at each (row, column), however often it is given."""
    matrix = weighted(rows, columns, np.ones(len(rows)), shape)
    matrix.data[:] = 1
    return matrix


def weighted(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    cells = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return sparse.csr_array((np.asarray(values, np.float32), cells), shape)


def take(matrix: Matrix, rows: np.ndarray) -> Matrix:
    """`matrix[rows]`, with zeros for row -1."""
    present = np.flatnonzero(rows >= 0)
    return incidence(present, rows[present], (len(rows), matrix.shape[0])) @ matrix


def flipped(matrix: Matrix) -> Matrix:
    return matrix.T if isinstance(matrix, np.ndarray) else matrix.T.tocsr()


def scale_rows(matrix: Matrix, factors: np.ndarray) -> Matrix:
    return sparse.diags_array(factors.astype(np.float32), format="csr") @ matrix


def scale_columns(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    values = matrix.data * factors[matrix.indices].astype(np.float32)
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def powered(matrix: sparse.csr_array, power: int) -> sparse.csr_array:
    """Unlike `matrix.power`, it shares the matrix's structure."""
    return sparse.csr_array((matrix.data**power, matrix.indices, matrix.indptr), matrix.shape)


def inverse(values: np.ndarray, power: float = 1) -> np.ndarray:
    """`values ** -power`, and 0 for 0."""
    return np.where(values > 0, values, np.inf) ** -power


def damped(matrix: sparse.csr_array, rows: float = 0, columns: float = 0) -> sparse.csr_array:
    """Each cell divided by these powers of its row's sum and its column's sum."""
    by_column = scale_columns(matrix, inverse(matrix.sum(axis=0), columns)) if columns else matrix
    return scale_rows(by_column, inverse(matrix.sum(axis=1), rows)) if rows else by_column


def unit_rows(matrix: Matrix) -> Matrix:
    return scale_rows(matrix, inverse(row_norms(matrix)))


def drifted(old: np.ndarray, new: np.ndarray, tolerance: float) -> np.ndarray:
    """[rows]: whether each has moved by more than this share of its length."""
    return row_norms(new - old) > tolerance * row_norms(old)


def rarity(holders: np.ndarray, total: int) -> np.ndarray:
    """Inverse document frequency."""
    return np.log((1 + total) / (1 + holders)) + 1


def product(left: Matrix, right: Matrix) -> np.ndarray:
    """`left @ right` as a dense array."""
    if isinstance(left, np.ndarray) and left.shape[1] == 1:
        return left * right  # an outer product, at which BLAS is slow
    return safe_sparse_dot(left, right, dense_output=True)


class Targets:
    """[targets, features], to be multiplied by blocks of queries."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix

    def against(self, queries: Matrix) -> np.ndarray:
        """[queries, targets]. For a single query, transposing the targets would cost more than it saves."""
        if queries.shape[0] == 1:
            return (self._matrix @ (queries if isinstance(queries, np.ndarray) else queries.toarray())[0])[
                None
            ]
        return product(queries, self._transposed)

    @cached_property
    def _transposed(self) -> Matrix:
        return flipped(self._matrix)


def blocks(count: int, width: int) -> list[slice]:
    """Slices of `count` rows, each holding about BLOCK_CELLS cells of this width."""
    height = max(1, BLOCK_CELLS // max(1, width))
    return [slice(start, start + height) for start in range(0, count, height)]


def in_blocks(work: Callable[[slice], T], count: int, width: int) -> Iterator[T]:
    """`work` on each of `blocks`, in order. A thread takes a whole block, as most steps use only one core."""
    slices = blocks(count, width)
    if len(slices) < 2:
        yield from map(work, slices)
        return
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(torch.get_num_threads(), _THREADS)) as pool:
        yield from pool.map(work, slices)


def largest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` largest values of each row, in falling order, and their columns."""
    rows, width = torch.from_numpy(values), values.shape[1]
    depth = math.isqrt(width // max(1, count))
    if depth < 4:
        top = rows.topk(min(count, width))
        return top.values.numpy(), top.indices.numpy()
    # Fold each row into `depth` layers. The best lie in the stacks with the highest tops, or in the rest.
    stacks = width // depth
    tops = rows[:, : depth * stacks].unflatten(1, (depth, stacks)).amax(dim=1)
    best_stacks = tops.topk(count, sorted=False).indices[:, None] + torch.arange(depth)[:, None] * stacks
    columns = torch.cat(
        [best_stacks.flatten(1), torch.arange(depth * stacks, width).expand(len(rows), -1)], 1
    )
    top = rows.gather(1, columns).topk(count)
    return top.values.numpy(), columns.gather(1, top.indices).numpy()


def nearest(queries: Matrix, targets: Matrix, count: int) -> sparse.csr_array:
    """`queries @ targets.T`, keeping only the `count` largest positive cells of each row."""
    shape = (queries.shape[0], targets.shape[0])
    if not (shape[1] and abs(queries).sum()):
        return sparse.csr_array(shape, dtype=np.float32)
    against = Targets(targets).against
    found = in_blocks(lambda block: largest(against(queries[block]), count), *shape)
    values, columns = map(np.concatenate, zip(*found, strict=True))
    rows, places = np.nonzero(values > 0)
    return weighted(rows, columns[rows, places], values[rows, places], shape)


def padded(matrix: sparse.csr_array, width: int) -> np.ndarray:
    """[rows, at most `width`]: the columns of each row's largest cells, largest first, then -1."""
    row = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return leading(matrix.indices[np.lexsort((-matrix.data, row))].astype(int), matrix.indptr, width)


def leading(values: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
    """[rows, at most `width`]: the first of each row's `values`, then -1. Rows begin at `starts`."""
    lengths = np.diff(starts)
    places = np.arange(np.clip(lengths.max(initial=0), 1, width), dtype=starts.dtype)
    filled = places < lengths[:, None]
    table = np.full(filled.shape, -1, values.dtype)
    table[filled] = values[(starts[:-1, None] + places)[filled]]
    return table
