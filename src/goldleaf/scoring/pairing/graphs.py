"""scipy's graph searches, on lists of edges. scipy is slow to import, and most documents never need it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints, bounds_of, find


def reachable(tails: Ints, heads: Ints, source: int) -> Ints:
    """The nodes that have a path from `source`, which is the last node."""
    from scipy.sparse.csgraph import breadth_first_order

    graph = _graph(np.sort(tails << 32 | heads), np.ones(len(tails)), source + 1)
    nodes: Ints = breadth_first_order(graph, source, return_predecessors=False)
    return nodes


def maximum_flow(tails: Ints, heads: Ints, capacities: Ints, source: int) -> Ints:
    """The net flow along each edge. The sink is the last node, and `source` the one before it."""
    from scipy.sparse import csgraph

    order = (edges := tails << 32 | heads).argsort()
    graph = _graph(edges[order], capacities[order].astype(np.int32), source + 2)
    flow = csgraph.maximum_flow(graph, source, source + 1).flow
    used = (flow.data != 0).nonzero()[0]
    pairs = np.arange(source + 2).repeat(np.diff(flow.indptr))[used] << 32 | flow.indices[used]
    flows = np.zeros(len(edges), np.int64)
    at = find(edges[order], pairs)
    flows[order[at[at >= 0]]] = flow.data[used[at >= 0]]
    return flows


def _graph(edges: Ints, data: NDArray[Any], size: int) -> Any:
    """A sparse matrix from sorted `tail << 32 | head`."""
    from scipy.sparse import csr_array

    bounds = bounds_of(np.bincount(edges >> 32, minlength=size))
    return csr_array((data, edges.astype(np.int32), bounds.astype(np.int32)), (size, size))
