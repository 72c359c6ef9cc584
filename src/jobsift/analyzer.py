"""The one path from text to result, which every interface calls."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from os import PathLike
from pathlib import Path

from jobsift import meaning
from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.labeller import Batch, Curves, Labeller
from jobsift.tagger import load_tagger
from jobsift.text.language import detect_languages

MAX_CHARACTERS = 200_000
# Enough text to spread NumPy's cost per call, and to keep each step's tables in the processor's cache for a while.
BATCH_CHARACTERS = 500_000
BATCH_ADS = 512

Source = str | PathLike[str]


class Analyzer:
    """Finds the sections, skills and facts of job ads. It can be shared between threads.

    Args:
        model: The folder of a trained tagger, in place of the bundled one.
        sections: "window", or the folder of a trained window model, to find the sections instead.
        skills: "syntax", "confidence", or the folder of a trained vocabulary, to find the skills instead.
        taxonomy: An ESCO download or a CSV file to link skills and titles to.
        language: The language of all ads, in place of detecting it.
    """

    def __init__(
        self,
        model: Source | None = None,
        *,
        sections: Source | None = None,
        skills: Source | None = None,
        taxonomy: Source | None = None,
        language: str | None = None,
    ) -> None:
        self._labellers: list[Labeller] = [load_tagger(model)]
        if sections is not None:
            from jobsift.window import load_window

            self._labellers.append(load_window(sections))
        if skills is not None:
            from jobsift.syntax import load_syntax

            self._labellers.append(load_syntax(skills))
        # A method that the user picked decides: the tagger only fills in the rest, in the languages it knows.
        chosen = self._labellers[1:] or self._labellers
        self.languages = frozenset.intersection(*(labeller.languages for labeller in chosen))
        if not self.languages:
            raise InputError(f"{' and '.join(labeller.name for labeller in chosen)} have no language in common")
        self.language = language and language.lower()
        if self.language is not None and self.language not in self.languages:
            raise InputError(f"language must be one of {', '.join(sorted(self.languages))}, got {language!r}")
        self._meaning = meaning.Interpreter(taxonomy)
        self.name = "+".join(filter(None, [*(labeller.name for labeller in self._labellers), self._meaning.name]))
        self.options = {
            "model": _portable(model),
            "sections": _portable(sections, "window"),
            "skills": _portable(skills, "syntax", "confidence"),
            "taxonomy": _portable(taxonomy),
            "language": self.language,
        }
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Callable[[], "Analyzer"], tuple[()]]:
        """Another process loads the same models for itself."""
        return partial(Analyzer, **self.options), ()

    def __call__(self, ad: str | Ad) -> Ad:
        """Analyse one ad. Of an `Ad`, the id, text and meta are kept and its labels are replaced, in a copy."""
        return next(self._pipe([ad]))

    def with_curves(self, ad: str | Ad) -> tuple[Ad, Curves | None]:
        """Analyse one ad, and also give each section's probability along its text."""
        result = _fresh(ad)
        return result, self._analyze([result], wants_curves=True).get(id(result))

    def pipe(self, ads: Iterable[str | Ad]) -> Iterator[Ad]:
        """Analyse a stream of ads, and yield the results in input order."""
        if isinstance(ads, str | bytes):
            raise InputError("ads must be an iterable of texts, got a single text: call the analyzer itself for one ad")
        return self._pipe(ads)

    def _pipe(self, ads: Iterable[str | Ad]) -> Iterator[Ad]:
        for batch in _batches(map(_fresh, ads)):
            self._analyze(batch)
            yield from batch

    def _analyze(self, ads: Sequence[Ad], wants_curves: bool = False) -> dict[int, Curves]:
        """Fill in the ads, and return their curves by object id."""
        for ad in ads:
            ad.model = self.name
            ad.error = ad.error or _refusal(ad.text)
        with self._lock:  # the labellers keep caches
            batch = Batch([ad for ad in ads if not ad.error], wants_curves)
            self._set_languages(batch)
            batch = _only(batch, [ad for ad in batch.ads if not ad.error])
            curves = self._label(batch)
            self._meaning(batch.ads)
        return curves

    def _set_languages(self, batch: Batch) -> None:
        if self.language:
            for ad in batch.ads:
                ad.language = self.language
            return
        for ad, language in zip(batch.ads, detect_languages(batch.texts, batch.tokens, self.languages), strict=True):
            ad.language = language
            if language not in self.languages:
                ad.error = (
                    f"the ad's language is {language}, and the model knows {', '.join(sorted(self.languages))}; "
                    "name a language (--language) to analyse it anyway"
                )

    def _label(self, batch: Batch) -> dict[int, Curves]:
        curves = {}
        for labeller in self._labellers:
            known = _only(batch, [ad for ad in batch.ads if ad.language in labeller.languages])
            for ad, labels in zip(known.ads, labeller.label(known), strict=True):
                if labels.sections is not None:
                    ad.set_sections(labels.sections)
                if labels.curves is not None:
                    curves[id(ad)] = labels.curves
                if labels.skills is not None:
                    ad.skills = labels.skills
                if labels.facts is not None:
                    ad.facts = labels.facts
        for ad in batch.ads:
            if len(self._labellers) > 1:
                _drop_skills_in_facts(ad)
                _keep_spans_whole(ad)
            ad.place_spans()
        return curves


def analyze(text: str) -> Ad:
    """Analyse one ad with the bundled model."""
    return _default_analyzer()(text)


@cache
def _default_analyzer() -> Analyzer:
    return Analyzer()


def _portable(source: Source | None, *bundled: str) -> str | None:
    """An argument that still means the same in another working directory."""
    if source is None or (isinstance(source, str) and source in bundled):
        return source
    return str(Path(source).absolute())


def _fresh(ad: str | Ad) -> Ad:
    if isinstance(ad, str):
        return Ad(text=ad)
    if not isinstance(ad, Ad):
        raise InputError(f"an ad must be a str or an Ad, got {type(ad).__name__}")
    # Only an ad that no model has seen keeps its error: that one comes from the reader.
    error = ad.error if ad.model is None or ad.text is None else None
    return Ad(id=ad.id, text=ad.text, duplicate_of=ad.duplicate_of, error=error, meta=dict(ad.meta))


def _refusal(text: str | None) -> str | None:
    if not text or text.isspace():
        return "the ad has no text"
    if len(text) > MAX_CHARACTERS:
        return f"the ad has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
    return None


def _batches(ads: Iterable[Ad]) -> Iterator[list[Ad]]:
    batch: list[Ad] = []
    size = 0
    for ad in ads:
        batch.append(ad)
        size += len(ad.text or "")
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_ADS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _only(batch: Batch, ads: list[Ad]) -> Batch:
    return batch if len(ads) == len(batch.ads) else Batch(ads, batch.wants_curves)


def _drop_skills_in_facts(ad: Ad) -> None:
    """Spans never overlap, and a word of the title or of a benefit is no skill, whatever a vocabulary says."""
    if ad.facts and ad.skills:
        covered = {place for fact in ad.facts for place in range(fact.start, fact.end)}
        ad.skills = [skill for skill in ad.skills if covered.isdisjoint(range(skill.start, skill.end))]


def _keep_spans_whole(ad: Ad) -> None:
    """Spans and sections from different methods may disagree: move such a border behind the span."""
    if not ad.sections or not ad.text:
        return
    spans = sorted(ad.spans, key=lambda span: span.start)
    starts, sections, reached = [span.start for span in spans], [], 0
    for section in ad.sections:
        if section.start < reached:
            rest = ad.text[reached : section.end]
            section.start = reached + len(rest) - len(rest.lstrip())
        if section.start < section.end:
            if last := bisect_left(starts, section.end):
                section.end = max(section.end, spans[last - 1].end)
            sections.append(section)
            reached = section.end
    ad.sections = sections
