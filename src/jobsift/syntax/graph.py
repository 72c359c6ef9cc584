"""The dependency graph over the terms of many lines, as arrays."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jobsift.syntax.parser import Node
from jobsift.syntax.terms import JOINERS, TERM, fold

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Links terms that the parser takes for one token, as in "SAP-Kenntnisse".
PART = "part"


@dataclass
class Parses:
    """The nodes of several lines, a row each, with dependency and tag as places in `labels`."""

    nodes: NDArray[np.uint16]
    sizes: Sequence[int]
    labels: list[str]

    @classmethod
    def of(cls, lines: Iterable[list[Node]]) -> "Parses":
        labels: dict[str, int] = {}
        rows, sizes = [], []
        for nodes in lines:
            sizes.append(len(nodes))
            rows += [(*node[:3], *(labels.setdefault(name, len(labels)) for name in node[3:])) for node in nodes]
        return cls(np.array(rows, np.uint16).reshape(-1, len(Node._fields)), sizes, list(labels))


@dataclass
class Edges:
    """Ways from one occurrence to another. "-amod->" leads to a modifier, and "<-amod-" from it to its head."""

    sources: Indices
    targets: Indices
    relations: Indices  # places in `names`
    names: list[str]


class Graph:
    """An entry in each array for each occurrence of a term, in text order."""

    def __init__(self, lines: Sequence[str], parses: Parses) -> None:
        self.labels = [*parses.labels, PART]
        origins = np.cumsum([0, *(len(line) + 1 for line in lines)])
        self.keys, self.terms, starts, self.joined = _find_terms("\n".join(lines))
        self.lines = np.searchsorted(origins, starts, "right") - 1
        self.starts = starts - origins[self.lines]

        sizes = np.array(parses.sizes, np.int64)
        node_starts, _, node_heads, dependencies, tags = parses.nodes.T
        nodes = np.searchsorted(node_starts + np.repeat(origins[:-1], sizes), starts, "right") - 1
        heads = node_heads[nodes] + (np.cumsum(sizes) - sizes)[self.lines]
        own = np.arange(len(nodes))
        last_terms = np.full(len(node_starts), -1)
        np.maximum.at(last_terms, nodes, own)
        inner = last_terms[nodes] != own
        self.heads = last_terms[np.where(inner, nodes, heads)]
        self.heads[self.heads == own] = -1
        self.dependencies = np.where(inner, len(parses.labels), dependencies[nodes]).astype(np.int64)
        self.tags = tags[nodes].astype(np.int64)

    def edges(self, to: Mask, bridges: Collection[str]) -> Edges:
        """The edges to these occurrences. They also span a word whose tag is in `bridges`: "Java *und* Kotlin"."""
        width = len(self.labels)
        children = np.flatnonzero(self.heads >= 0)
        parents = self.heads[children]
        spanned = np.array([label in bridges for label in self.labels])[self.tags[parents]] & (self.heads[parents] >= 0)
        lower = np.concatenate([children, children[spanned]])
        upper = np.concatenate([parents, self.heads[parents[spanned]]])
        paths = self.dependencies[lower]
        paths[len(children) :] += (self.dependencies[parents[spanned]] + 1) * width

        down, up = to[lower], to[upper]
        codes, relations = np.unique(np.concatenate([paths[down] * 2, paths[up] * 2 + 1]), return_inverse=True)
        names = []
        for code in codes.tolist():
            bridge, dependency = divmod(code // 2, width)
            path = [self.labels[bridge - 1], self.labels[dependency]] if bridge else [self.labels[dependency]]
            names.append(f"<-{'-'.join(path[::-1])}-" if code % 2 else f"-{'-'.join(path)}->")
        return Edges(
            np.concatenate([upper[down], lower[up]]), np.concatenate([lower[down], upper[up]]), relations, names
        )


def _find_terms(text: str) -> tuple[list[str], Indices, Indices, Mask]:
    """The distinct terms, and of each occurrence: its term, its start, and whether it can join the one before."""
    keys: dict[str, int] = {}
    terms, starts, joined = array("q"), array("q"), array("b")
    end = -2
    for match in TERM.finditer(text):
        start = match.start()
        terms.append(keys.setdefault(fold(match[0]), len(keys)))
        starts.append(start)
        joined.append(start == end + 1 and text[end] in JOINERS)
        end = match.end()
    return list(keys), np.array(terms, np.int64), np.array(starts, np.int64), np.array(joined, np.bool_)
