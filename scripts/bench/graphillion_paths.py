"""Prints the undirected Hamiltonian paths on N×N, by Graphillion in its best edge order."""

import sys

from graphillion import GraphSet  # type: ignore[import-untyped]

side = int(sys.argv[1])
edges = []
for vertex in range(1, side * side + 1):
    if vertex % side:
        edges.append((vertex, vertex + 1))
    if vertex + side <= side * side:
        edges.append((vertex, vertex + side))
GraphSet.set_universe(edges, traversal="as-is")
print(GraphSet.paths(is_hamilton=True).len())
