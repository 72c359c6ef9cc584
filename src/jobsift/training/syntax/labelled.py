"""The labelled ads as a graph, and the baseline vocabulary counted from them."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.syntax.graph import Graph
from jobsift.syntax.labels import NON_SKILL, count_entries
from jobsift.syntax.parser import line_spans
from jobsift.syntax.vocabulary import DOUBTFUL, Vocabulary

_LONGEST_PHRASE = 5
# A word class with fewer skills than this is one of prepositions, conjunctions and the like.
_FUNCTION_SHARE = 0.08

MakeGraph = Callable[[Sequence[str]], Graph]


class Labelled:
    """For each occurrence in `graph`: its ad, the skill span that it lies in (or -1), and its label."""

    def __init__(self, ads: Sequence[Ad], make_graph: MakeGraph) -> None:
        places = [(number, *span) for number, ad in enumerate(ads) for span in line_spans(ad, ad.skills or ())]
        self.graph = make_graph([(ads[number].text or "")[start:end] for number, start, end in places])
        numbers, origins, _ = np.array(places, np.int64).reshape(-1, 3).T
        self.ads = numbers[self.graph.lines]
        starts = origins[self.graph.lines] + self.graph.starts
        bounds = np.searchsorted(self.ads, np.arange(len(ads) + 1))

        self.kinds = sorted({skill.kind for ad in ads for skill in ad.skills or ()})
        self.labels = np.full(len(starts), NON_SKILL)
        self.spans = np.full(len(starts), -1)
        for ad, first, last in zip(ads, bounds[:-1], bounds[1:], strict=True):
            for skill in sorted(ad.skills or (), key=lambda skill: skill.end - skill.start):  # the outer of nested ones
                low, high = first + np.searchsorted(starts[first:last], [skill.start, skill.end])
                self.labels[low:high], self.spans[low:high] = self.kinds.index(skill.kind), low
        self.is_skill = self.labels >= 0

        tags, terms = self.graph.tags, self.graph.terms
        is_function_tag = np.bincount(tags, self.is_skill) < _FUNCTION_SHARE * np.bincount(tags)
        self.function_tags = sorted(self.graph.labels[tag] for tag in np.flatnonzero(is_function_tag))
        occurrences = np.bincount(terms)
        self._is_function_word = 2 * np.bincount(terms, is_function_tag[tags]) > occurrences
        # "von" is in many a skill, but begins or ends none.
        self._can_border = (np.bincount(terms, self.is_skill) >= DOUBTFUL * occurrences) & ~self._is_function_word

    def terms(self) -> Vocabulary:
        entries = count_entries(self.graph.terms, self.labels, self.kinds)
        return {self.graph.keys[term]: entry for term, entry in entries.items()}

    def phrases(self) -> Vocabulary:
        """Every run of terms that is a whole skill somewhere, and all pairs of bordering terms, also across "of"."""
        graph, spans = self.graph, np.pad(self.spans, 1, constant_values=-1)
        borders, links = self._can_border[graph.terms], self._is_function_word[graph.terms]
        joined = np.append(graph.joined, False)
        firsts, ids, labels = np.arange(len(graph.terms)), graph.terms, self.labels
        phrases = {}
        for size in range(2, _LONGEST_PHRASE + 1):
            goes_on = joined[firsts + size - 1]
            firsts = firsts[goes_on]
            lasts = firsts + size - 1
            _, examples, ids = np.unique(
                ids[goes_on] * len(graph.keys) + graph.terms[lasts], return_index=True, return_inverse=True
            )
            labels = np.where(labels[goes_on] >= 0, self.labels[lasts], NON_SKILL)
            whole = (spans[firsts + 1] == firsts) & (spans[lasts + 1] == firsts) & (spans[lasts + 2] != firsts)
            pair = borders[firsts] & borders[lasts] & ((size == 2) | ((size == 3) & links[firsts + 1]))
            wanted = pair | np.isin(ids, ids[whole])
            for phrase, entry in count_entries(ids[wanted], labels[wanted], self.kinds).items():
                first = firsts[examples[phrase]]
                phrases[" ".join(graph.keys[term] for term in graph.terms[first : first + size])] = entry
        return phrases

    def confidence_elsewhere(self) -> NDArray[np.float64]:
        """Each occurrence's τ in the other ads, or NaN if they lack the term: how it would look in a new ad."""
        terms = self.graph.terms
        _, own = np.unique(self.ads * len(self.graph.keys) + terms, return_inverse=True)
        occurrences = np.bincount(terms)[terms] - np.bincount(own)[own]
        skills = np.bincount(terms, self.is_skill)[terms] - np.bincount(own, self.is_skill)[own]
        return np.where(occurrences > 0, skills / np.maximum(occurrences, 1), np.nan)
