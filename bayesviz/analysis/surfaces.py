"""Where a decision changes, found on a grid and refined on the exact rule. Used by the 3-D view."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bayesviz.core.arrays import Bools, Floats, Ints

Decide = Callable[[Floats], Ints]
BISECTIONS = 8


def crossings(decide: Decide, lines: Sequence[Floats]) -> Iterator[tuple[int, Ints, Bools, Floats]]:
    """The m grid edges whose ends disagree, one direction at a time.

    Yields the direction, each edge's first node (m, dimensions), whether the decision's number rises
    along the edge (m,), and the place where it changes (m, dimensions).
    """
    nodes = np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1)
    labels = decide(nodes.reshape(-1, len(lines))).reshape(nodes.shape[:-1])
    for direction, step in enumerate(np.eye(len(lines), dtype=np.intp)):
        edges = np.argwhere(np.diff(labels, axis=direction) != 0)
        inside, outside, label = nodes[tuple(edges.T)], nodes[tuple((edges + step).T)], labels[tuple(edges.T)]
        for _ in range(BISECTIONS):
            middle = (inside + outside) / 2
            same = (decide(middle) == label)[:, None]
            inside, outside = np.where(same, middle, inside), np.where(same, outside, middle)
        yield direction, edges, labels[tuple((edges + step).T)] > label, (inside + outside) / 2


def decision_mesh(decide: Decide, lines: Sequence[Floats]) -> tuple[Floats, Ints]:
    """Vertices (v, 3) and triangles (t, 3) of the surfaces between regions, by the surface-nets method.

    Each crossed edge gives a quad joining the four cells around it. A cell's vertex is the mean of its
    crossings; cells just outside the grid count too, which carries the surface to the walls.
    """
    quads, places = [], []
    for direction, edges, rising, crossed in crossings(decide, lines):
        u, v = np.delete(np.eye(3, dtype=np.intp), direction, axis=0)
        around = edges[:, None] + 1 - np.array([0 * u, u, u + v, v])
        # Every quad must face the later decision, or the shading of neighbours cancels in stripes.
        backwards = rising == (direction == 1)
        around[backwards] = around[backwards, ::-1]
        quads.append(
            np.ravel_multi_index(tuple(around.transpose(2, 0, 1)), [len(line) + 1 for line in lines])
        )
        places.append(np.repeat(crossed, 4, axis=0))
    cells, corners, uses = np.unique(np.concatenate(quads).ravel(), return_inverse=True, return_counts=True)
    vertices = np.zeros((len(cells), 3))
    np.add.at(vertices, corners, np.concatenate(places))
    triangles = corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return vertices / uses[:, None], triangles
