"""Where a decision changes, found on a grid and refined on the exact rule. Used by the 3-D view."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints
from bayesviz.core.decision import Rule

Decide = Callable[[Floats], Ints | Bools]
Mesh = tuple[Floats, Ints]  # vertices (v, 3) and triangles (t, 3)
BISECTIONS = 8
MOST_PAIRED_CLASSES = 5  # each pair of classes costs one pass over the grid


def crossings(decide: Decide, lines: Sequence[Floats]) -> Iterator[tuple[int, Ints, Bools, Floats]]:
    """The m grid edges whose two ends get different decisions, one direction at a time.

    Yields the direction, each edge's first node (m, dimensions), whether the decision's number rises along
    the edge (m,), and the place where it changes (m, dimensions).
    """
    nodes = np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1)
    labels = decide(nodes.reshape(-1, len(lines))).reshape(nodes.shape[:-1])
    for direction, step in enumerate(np.eye(len(lines), dtype=np.intp)):
        edges = np.argwhere(np.diff(labels, axis=direction) != 0)
        first, second = tuple(edges.T), tuple((edges + step).T)
        yield direction, edges, labels[second] > labels[first], _change(decide, nodes[first], nodes[second])


def _change(decide: Decide, start: Floats, end: Floats) -> Floats:
    """The point between each start and end where the decision changes, found by bisection."""
    label = decide(start)
    for _ in range(BISECTIONS):
        middle = (start + end) / 2
        same = (decide(middle) == label)[:, None]
        start, end = np.where(same, middle, start), np.where(same, end, middle)
    return (start + end) / 2


def region_mesh(
    rule: Rule, log_likelihood: Callable[[Floats], Floats], lines: Sequence[Floats], k: int
) -> Mesh:
    """The surface of class k's region. The rejected region is not used, as it can be too thin to find."""
    return decision_mesh(lambda x: rule.decide(log_likelihood(x)) == k, lines)


def boundary_mesh(rule: Rule, log_likelihood: Callable[[Floats], Floats], lines: Sequence[Floats]) -> Mesh:
    """The surfaces between the regions.

    A single mesh would be ragged where three regions meet. So each pair of classes gets its own smooth
    surface, which is cut off where neither of the two is decided.
    """
    K = len(rule.priors)
    if K > MOST_PAIRED_CLASSES:
        return decision_mesh(lambda x: rule.decide(log_likelihood(x)), lines)
    costs = rule.cost_matrix

    def among(decisions: Sequence[int], points: Floats) -> Bools:
        return np.isin(rule.decide(log_likelihood(points)), decisions)

    def second_is_better(pair: Sequence[int], points: Floats) -> Bools:
        saving: Floats = rule.posterior(log_likelihood(points)) @ (costs[:, pair[0]] - costs[:, pair[1]])
        return saving > 0

    surfaces = [
        _cut(decision_mesh(partial(second_is_better, pair), lines), partial(among, pair))
        for pair in itertools.combinations(range(K), 2)
    ]
    starts = itertools.accumulate((len(vertices) for vertices, _ in surfaces), initial=0)
    renumbered = [triangles + start for (_, triangles), start in zip(surfaces, starts, strict=False)]
    return np.concatenate([vertices for vertices, _ in surfaces]), np.concatenate(renumbered)


def _cut(mesh: Mesh, keep: Decide) -> Mesh:
    """The part of a mesh where `keep` is true."""
    vertices, triangles = mesh
    kept = keep(vertices)[triangles]
    count = kept.sum(axis=1)
    split = (count == 1) | (count == 2)
    # Turn each split triangle so that corner a is alone on its side, then cut edges ab and ac.
    alone = (kept[split] == (count[split] == 1)[:, None]).argmax(axis=1)
    a, b, c = np.take_along_axis(triangles[split], (alone[:, None] + np.arange(3)) % 3, axis=1).T
    cuts = [_change(keep, vertices[a], vertices[other]) for other in (b, c)]
    ab, ac = len(vertices) + np.arange(2 * len(a)).reshape(2, -1)
    tip = count[split] == 1
    parts = [triangles[count == 3], np.c_[a, ab, ac][tip], np.c_[ab, b, c][~tip], np.c_[ab, c, ac][~tip]]
    used, corners = np.unique(np.concatenate(parts), return_inverse=True)
    return np.concatenate([vertices, *cuts])[used], corners.reshape(-1, 3)


def decision_mesh(decide: Decide, lines: Sequence[Floats]) -> Mesh:
    """The surfaces between regions, by the surface-nets method.

    Each crossed edge gives a quad joining the four cells around it. A cell's vertex is the mean of its
    crossings; cells just outside the grid count too, which carries the surface to the walls.
    """
    quads, places, cell_counts = [], [], [len(line) + 1 for line in lines]
    for direction, edges, rising, crossed in crossings(decide, lines):
        u, v = np.delete(np.eye(3, dtype=np.intp), direction, axis=0)
        around = edges[:, None] + 1 - np.array([0 * u, u, u + v, v])
        # Every quad must face the same way, towards the later decision, or the shading shows stripes.
        backwards = rising == (direction == 1)
        around[backwards] = around[backwards, ::-1]
        quads.append(np.ravel_multi_index(tuple(around.transpose(2, 0, 1)), cell_counts))
        places.append(np.repeat(crossed, 4, axis=0))
    cells, corners, uses = np.unique(np.concatenate(quads).ravel(), return_inverse=True, return_counts=True)
    vertices = np.zeros((len(cells), 3))
    np.add.at(vertices, corners, np.concatenate(places))
    triangles = corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return vertices / uses[:, None], triangles
