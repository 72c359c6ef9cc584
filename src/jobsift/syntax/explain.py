"""Expands a single ad with a parser, and tells how each new term was reached."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from os import PathLike

from jobsift.ad import Ad, Skill
from jobsift.syntax.extractor import Extractor
from jobsift.syntax.graph import Graph, Parses
from jobsift.syntax.labels import OPEN, count_entries, label_terms
from jobsift.syntax.model import load_syntax, read_json, rules_path
from jobsift.syntax.parser import Node, distinct_lines, load_parser
from jobsift.syntax.phrases import expand_phrases
from jobsift.syntax.rules import RuleBook, Walk, list_kinds
from jobsift.syntax.terms import TERM, fold
from jobsift.syntax.vocabulary import EXPANDED, Vocabulary


@dataclass
class Expansion:
    """An ad's skills, and a chain such as "electrical <-amod- metrology" for each term that no labelled ad has."""

    skills: list[Skill]
    found: dict[str, str]  # skill terms and phrases that this ad's parse added
    rejected: dict[str, str]  # terms that it made non-skills
    learned: dict[str, str]  # the skills' terms and phrases that the vocabulary has from unlabelled ads


class Expander:
    """The paper's method for one ad, in one language."""

    def __init__(
        self, vocabulary: Vocabulary, rules: RuleBook, parse: Callable[[Sequence[str]], Iterable[list[Node]]]
    ) -> None:
        self._vocabulary, self._rules, self._parse = vocabulary, rules, parse
        self._kinds = list_kinds(vocabulary, rules.terms)
        self._longest = max((key.count(" ") + 1 for key in vocabulary), default=1)

    def __call__(self, ad: Ad) -> Expansion:
        lines = distinct_lines([ad])
        graph = Graph(lines, Parses.of(self._parse(lines)))
        known = self._entries_in(ad.text or "")
        entries, chains = self._walk(graph)
        phrases = expand_phrases(graph, known | entries, self._rules.phrases)
        entries |= phrases
        chains |= {key: entry.via for key, entry in phrases.items()}
        skills = Extractor(known | entries)(ad)
        learned = {
            key: self._ancestry(key)
            for skill in skills
            for key, entry in self._entries_in(skill.text).items()
            if entry.source == EXPANDED and entry.is_skill
        }
        found = {key: chain for key, chain in chains.items() if entries[key].is_skill}
        return Expansion(skills, found, {key: chain for key, chain in chains.items() if key not in found}, learned)

    def _walk(self, graph: Graph) -> tuple[Vocabulary, dict[str, str]]:
        """An entry and a chain for each unknown term that the rules reach. τ is counted within this ad."""
        labels = label_terms(graph.keys, self._vocabulary, self._kinds)[graph.terms]
        walk = Walk(graph, self._rules.terms, labels == OPEN, self._kinds)
        keys = [graph.keys[term] for term in graph.terms]
        paths: dict[int, str] = {}
        for edge in walk(labels):
            source, target = walk.edges.sources[edge], walk.edges.targets[edge]
            relation = walk.edges.names[walk.edges.relations[edge]]
            paths[target] = f"{paths.get(source, keys[source])} {relation} {keys[target]}"
        reached = sorted(paths)
        counted = count_entries(graph.terms[reached], labels[reached], self._kinds, source=EXPANDED)
        entries = {graph.keys[term]: entry for term, entry in counted.items()}
        return entries, {keys[at]: paths[at] for at in reached if (labels[at] >= 0) == entries[keys[at]].is_skill}

    def _entries_in(self, text: str) -> Vocabulary:
        terms = list(map(fold, TERM.findall(text)))
        keys = (" ".join(terms[at : at + size]) for at in range(len(terms)) for size in range(1, self._longest + 1))
        return {key: self._vocabulary[key] for key in keys if key in self._vocabulary}

    def _ancestry(self, key: str) -> str:
        """Follow `via` back to a term of the labelled ads."""
        if " " in key:
            return self._vocabulary[key].via
        chain, seen = key, set()
        while key not in seen and (entry := self._vocabulary.get(key)) and entry.via:
            seen.add(key)
            chain = f"{entry.via} {chain}"
            key = entry.via.partition(" ")[0]
        return chain


class Explainer:
    """Turns analysed ads into the text that `jobsift analyze --explain` prints."""

    def __init__(self, skills: str | PathLike[str] | None = None, parsers: Sequence[str] = ()) -> None:
        self._model = load_syntax(skills or "syntax")
        self._parsers = parsers
        self._expanders: dict[str, Expander] = {}

    def expand(self, ad: Ad) -> Expansion:
        language = ad.language or ""
        if language not in self._expanders:
            parser = load_parser(language, self._parsers, self._model.card.parsers[language])
            rules = read_json(rules_path(self._model.folder, language), RuleBook)
            self._expanders[language] = Expander(self._model.vocabulary(language), rules, parser)
        return self._expanders[language](ad)

    def __call__(self, ad: Ad) -> str:
        if ad.error or ad.language not in self._model.languages:
            return f"{ad.id or 'ad'}: {ad.error or f'there is no vocabulary for the language {ad.language}'}\n"
        expansion = self.expand(ad)
        parts = {
            "Skills": [f"{skill.text} ({skill.kind}, {skill.confidence:.2f})" for skill in expansion.skills],
            "New skill terms from this ad's parse": _table(expansion.found),
            "New non-skill terms from this ad's parse": _table(expansion.rejected),
            "Learned from unlabelled ads": _table(expansion.learned),
        }
        lines = [f"{ad.id or 'ad'} ({ad.language})"]
        for title, rows in parts.items():
            lines += [f"  {title}:", *(f"    {row}" for row in rows)] if rows else [f"  {title}: none"]
        return "\n".join(lines) + "\n"


def _table(chains: dict[str, str]) -> list[str]:
    width = max(map(len, chains), default=0)
    return [f"{key:{width}}  {chain}" for key, chain in chains.items()]
