"""The labeller around an encoder."""

from typing import Protocol

import numpy as np

from jobsift.ad import Fact, Section, Skill
from jobsift.errors import ModelError
from jobsift.labeller import Batch, Curves, Labels
from jobsift.tagger.card import Card
from jobsift.tagger.decode import Scores, Spans, find_sections, find_spans, softmax


class Encoder(Protocol):
    def scores(self, batch: Batch) -> Scores:
        """A row for each of the batch's tokens, with the columns of `Heads`."""


class Tagger:
    def __init__(self, card: Card, encoder: Encoder) -> None:
        self.card, self.encoder, self.heads = card, encoder, card.heads
        self.name = card.name
        self.languages = frozenset(card.languages)

    def label(self, batch: Batch) -> list[Labels]:
        card = self.card
        results = [
            Labels(
                [] if card.sections else None, None, [] if card.skill_kinds else None, [] if card.fact_kinds else None
            )
            for _ in batch.ads
        ]
        if len(batch.tokens.keys):
            scores = self.encoder.scores(batch)
            if scores.shape[1] != len(self.heads.names):
                raise ModelError(f"{self.name} is damaged: its network does not have the labels that its card lists")
            spans = find_spans(scores, batch.tokens, self.heads, card.threshold)
            self._add_spans(results, batch, spans)
            if card.sections:
                self._add_sections(results, batch, scores, spans)
        return results

    def _add_spans(self, results: list[Labels], batch: Batch, spans: Spans) -> None:
        tokens, kinds, skill_kinds = batch.tokens, self.heads.kind_labels, self.heads.skill_kinds
        columns = (tokens.starts[spans.first], tokens.ends[spans.last], spans.kinds, spans.optional)
        rows = list(zip(*(c.tolist() for c in (*columns, spans.confidence.astype(float).round(2))), strict=True))
        bounds = np.searchsorted(spans.first, tokens.bounds).tolist()
        for labels, text, low, high in zip(results, batch.texts, bounds, bounds[1:], strict=False):
            skills, facts = [], []
            for start, end, kind, optional, sure in rows[low:high]:
                phrase, name = text[start:end], kinds[kind]
                if kind < skill_kinds:
                    skills.append(
                        Skill(text=phrase, start=start, end=end, kind=name, optional=optional, confidence=sure)
                    )
                else:
                    optional = optional and name == "experience"
                    facts.append(Fact(text=phrase, start=start, end=end, kind=name, optional=optional, confidence=sure))
            if labels.skills is not None:
                labels.skills = skills
            if labels.facts is not None:
                labels.facts = _with_one_title(facts)

    def _add_sections(self, results: list[Labels], batch: Batch, scores: Scores, spans: Spans) -> None:
        tokens, names = batch.tokens, self.heads.section_labels
        first, kinds = find_sections(scores, tokens, self.heads, spans)
        starts, ends = tokens.starts[first].tolist(), tokens.ends[np.append(first[1:], 0) - 1].tolist()
        sections = list(map(Section, [names[kind] for kind in kinds.tolist()], starts, ends))
        bounds = np.searchsorted(first, tokens.bounds).tolist()
        for index, labels in enumerate(results):
            labels.sections = sections[bounds[index] : bounds[index + 1]]
            if batch.wants_curves:
                ad = tokens.of(index)
                labels.curves = Curves(names, tokens.starts[ad], softmax(scores[ad, self.heads.sections]))


def _with_one_title(facts: list[Fact]) -> list[Fact]:
    titles = [fact for fact in facts if fact.kind == "title"]
    if len(titles) < 2:
        return facts
    best = max(titles, key=lambda title: title.confidence or 0)
    return [fact for fact in facts if fact.kind != "title" or fact is best]
