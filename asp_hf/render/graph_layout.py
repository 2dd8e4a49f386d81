"""Places the nodes of a graph in the plane, the same way every time, at a cost about linear in its size.

Each connected component is laid out by stress majorisation: distances on the page approach the lengths of shortest
paths. As in the sparse model of Ortmann, Klimenta and Brandes, a node is held only by its neighbours and by a few
*pivots*, which stand for the nodes around them. Nodes that come too close are parted, and the components are packed.
A small graph is then spread over the page. Nodes without links stand in rows below the rest, and take no room from it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

_PIVOTS = 100
_HUB_PIVOTS = 40
_STEPS = 120
_PARTING_STEPS = 60
_CLOSE_NODES = 6
# Names are wider than they are tall, so every layout is stretched sideways. Windows are wide too.
_STRETCH = 1.5
_PAGE_ASPECT = 1.2
_PACKING_CELLS_PER_UNIT = 2
# Such a graph can be read whole, if it uses all of the page. A larger or denser one is read by its clusters.
_SPREAD_NODES = range(12, 250)
_SPREAD_DEGREE = 4
_SPREADING_STEPS = 40
_SAMPLES_PER_NODE = 40
_LONE_CELL = (3.2, 2.0)


class _Springs(NamedTuple):
    """Each pulls or pushes a node towards being `length` from another. All are (springs,)."""

    node: np.ndarray
    other: np.ndarray
    length: np.ndarray
    stiffness: np.ndarray


def layout(count: int, links: Iterable[tuple[int, int]]) -> np.ndarray:
    """The positions (count, 2) of nodes numbered from 0, in units of the least comfortable distance between two."""
    if not count:
        return np.zeros((0, 2))
    lengths = _link_lengths(count, links)
    _, component = connected_components(lengths, directed=False)
    members = np.split(np.argsort(component, kind="stable"), np.cumsum(np.bincount(component))[:-1])
    members = [nodes for nodes in members if len(nodes) > 1]
    # Nodes with the same neighbours would start on one spot, and never part.
    positions = np.random.default_rng(0).normal(scale=0.3, size=(count, 2))
    linked = lengths.tocoo()
    springs = [_Springs(linked.row, linked.col, linked.data, linked.data**-2)]
    for nodes in members:
        pivots, distances = _choose_pivots(lengths[nodes][:, nodes])
        positions[nodes] += _first_guess(distances, pivots)
        springs.append(_pivot_springs(nodes, pivots, distances))
    if members:
        positions = _relax(positions, _Springs(*map(np.concatenate, zip(*springs, strict=True))))
        positions = _pack(_part(positions, component), members)
    is_lone = np.diff(lengths.indptr) == 0
    connected = count - int(is_lone.sum())
    if connected in _SPREAD_NODES and lengths.nnz < _SPREAD_DEGREE * connected:
        pairs = np.column_stack(lengths[~is_lone][:, ~is_lone].nonzero())
        positions[~is_lone] = _spread(positions[~is_lone], pairs)
    positions[is_lone] = _rows_below(positions[~is_lone], is_lone.sum())
    return positions * (_STRETCH, 1)


def _link_lengths(count: int, links: Iterable[tuple[int, int]]) -> csr_array:
    """A link grows with the neighbours that its ends do not share, which gives hubs room and sets groups apart."""
    neighbours: list[set[int]] = [set() for _ in range(count)]
    for one, other in links:
        if one != other:
            neighbours[one].add(other)
            neighbours[other].add(one)
    pairs = np.array([(one, other) for one in range(count) for other in sorted(neighbours[one])], dtype=np.int32)
    pairs = pairs.reshape(-1, 2)
    degrees = np.array([len(near) for near in neighbours])
    shared = np.array([len(neighbours[one] & neighbours[other]) for one, other in pairs])
    lengths = 1 + 0.45 * np.sqrt(degrees[pairs].sum(axis=1) - 1.5 * shared)
    return csr_array((lengths, tuple(pairs.T)), shape=(count, count))


def _choose_pivots(lengths: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The greatest hubs and then nodes far from all before them, with their distances (pivots, nodes) to all."""
    count = lengths.shape[0]
    if count <= _PIVOTS:
        return np.arange(count), dijkstra(lengths)
    pivots, distances, nearest = [], [], np.full(count, np.inf)
    hubs = np.argsort(-np.diff(lengths.indptr), kind="stable")
    for number in range(_PIVOTS):
        pivots.append(hubs[number] if number < _HUB_PIVOTS else nearest.argmax())
        distances.append(dijkstra(lengths, indices=pivots[-1]))
        nearest = np.minimum(nearest, distances[-1])
    return np.array(pivots), np.array(distances)


def _first_guess(distances: np.ndarray, pivots: np.ndarray) -> np.ndarray:
    """Classical scaling of the distances to the pivots, with the longer axis across."""
    squares: np.ndarray = distances**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    _, strengths, axes = np.linalg.svd(centred, full_matrices=False)
    positions = axes[:2].T * np.sqrt(strengths[:2])
    return positions * distances.sum() / np.linalg.norm(positions[pivots, None] - positions, axis=-1).sum()


def _pivot_springs(nodes: np.ndarray, pivots: np.ndarray, distances: np.ndarray) -> _Springs:
    stands_for = np.bincount(distances.argmin(axis=0), minlength=len(pivots))
    pivot, node = distances.nonzero()
    length = distances[pivot, node]
    return _Springs(nodes[node], nodes[pivots[pivot]], length, np.sqrt(stands_for[pivot]) / length**2)


def _relax(positions: np.ndarray, springs: _Springs) -> np.ndarray:
    """Move each node to the mean of the places where its springs would have it."""
    points = positions @ (1, 1j)
    shares = springs.stiffness / np.bincount(springs.node, springs.stiffness)[springs.node]
    mean = csr_array((shares, (springs.node, np.arange(len(shares)))), shape=(len(points), len(shares)))
    for _ in range(_STEPS):
        apart = points[springs.node] - points[springs.other]
        # Both ends move at once, so a full step would overshoot.
        points += 0.8 * (mean @ (apart * (springs.length / np.maximum(abs(apart), 1e-9) - 1)))
    return np.column_stack([points.real, points.imag])


def _part(positions: np.ndarray, component: np.ndarray) -> np.ndarray:
    """Push apart the nodes of a component that are less than a unit from each other."""
    for step in range(_PARTING_STEPS):
        # The third coordinate keeps components from seeing each other.
        points = np.column_stack([positions, 2 * component])
        gaps, others = KDTree(points).query(points, k=range(2, _CLOSE_NODES + 2), distance_upper_bound=1)
        node, rank = np.isfinite(gaps).nonzero()
        if not len(node):
            break
        gap = np.maximum(gaps[node, rank], 1e-9)[:, None]
        push = (positions[node] - positions[others[node, rank]]) / gap * (1.1 - gap) / 2
        if step < _PARTING_STEPS // 2:
            # Pushes cancel inside a crowd, so a crowded component also grows as a whole.
            crowding = np.bincount(component, gaps[:, 0] < 0.75) / np.bincount(component)
            positions = positions * (1 + 0.1 * crowding[component, None])
        np.add.at(positions, node, push)
    return positions


def _pack(positions: np.ndarray, members: list[np.ndarray]) -> np.ndarray:
    """Largest first, put each component's box as high on the page as there is room."""
    sizes = np.array([np.ptp(positions[nodes], axis=0) for nodes in members])
    boxes = np.ceil((sizes + 1.5) * _PACKING_CELLS_PER_UNIT).astype(int)
    width = max(boxes[:, 0].max(), int(np.sqrt(boxes.prod(axis=1).sum() * _PAGE_ASPECT / _STRETCH)))
    skyline: np.ndarray = np.zeros(width, dtype=int)
    for index in np.argsort(-boxes.prod(axis=1), kind="stable"):
        nodes, (across, down) = members[index], boxes[index]
        tops = sliding_window_view(skyline, across).max(axis=1)
        left = tops.argmin()
        skyline[left : left + across] = tops[left] + down
        corner = (np.array([left, tops[left]]) + boxes[index] / 2) / _PACKING_CELLS_PER_UNIT - sizes[index] / 2
        positions[nodes] += corner - positions[nodes].min(axis=0)
    return positions


def _spread(positions: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Share the page evenly by Lloyd's algorithm: each node moves to the middle of the area that is nearest to it."""
    count, corner, size = len(positions), positions.min(axis=0) - 1, np.ptp(positions, axis=0) + 2
    steps = np.linspace(0, 1, int(np.sqrt(_SAMPLES_PER_NODE * count)))
    samples = corner + size * np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    cell = np.sqrt(size.prod() / count)
    # A node that is raised above the page wins less of it. All but the hubs are, whose edges need room to fan out.
    claims = np.minimum(np.bincount(links[:, 0]) / 12, 1)
    heights = cell * np.sqrt(claims.max() - claims)
    for step in range(_SPREADING_STEPS):
        _, owner = KDTree(np.column_stack([positions, heights])).query(np.pad(samples, ((0, 0), (0, 1))))
        sums = np.column_stack([np.bincount(owner, axis, count) for axis in samples.T])
        middles = (sums + positions) / (np.bincount(owner, minlength=count)[:, None] + 1)
        positions = positions + (middles - positions) * min(1, 3 * (1 - step / _SPREADING_STEPS))
        if step > _SPREADING_STEPS / 2:
            positions = positions + _off_links(positions, links, cell / 4)
    return positions - positions.min(axis=0)


def _off_links(positions: np.ndarray, links: np.ndarray, room: float) -> np.ndarray:
    """A push for each node that lies on a link between two others, where it would seem to be one of its ends."""
    points = positions @ (1, 1j)
    starts, spans = points[links[:, 0]], points[links[:, 1]] - points[links[:, 0]]
    # (nodes, links): the real part is the share of the way along the link, and the imaginary part is across it.
    places = (points[:, None] - starts) / spans
    gaps = places.imag * abs(spans)
    depths = np.maximum(room - abs(gaps), 0) * (abs(places.real - 0.5) < 0.45)
    pushes = (np.sign(gaps) * depths * 1j * spans / abs(spans)).sum(axis=1) / np.maximum((depths > 0).sum(axis=1), 2)
    return np.column_stack([pushes.real, pushes.imag])


def _rows_below(others: np.ndarray, count: int) -> np.ndarray:
    right, bottom = others.max(axis=0, initial=0)
    across, down = _LONE_CELL
    columns = max(int(right / across) + 1, round(np.sqrt(count * down / across * _PAGE_ASPECT / _STRETCH)))
    row, column = np.divmod(np.arange(count), columns)
    return np.column_stack([1 + column * across, bottom + 2 + row * down])
