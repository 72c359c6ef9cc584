"""Dependency parses from spaCy, which only training and explaining need."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jobsift.ad import Ad, Skill
from jobsift.errors import InputError, ModelError, needs_extra
from jobsift.syntax.terms import stretches

PIPELINES = {"de": "de_core_news_sm", "en": "en_core_web_sm"}
# The rules read dependencies and word classes only, and these components would double the time.
_UNUSED = ["ner", "senter", "lemmatizer", "attribute_ruler"]
# Line breaks, bullets, and full stops after a word too long to be an abbreviation.
_BORDER = re.compile(r"[\n\r\v\f\x85\u2028\u2029•●▪·]|(?<=[a-zäöüß]{5}[.!?])\s*(?=[A-ZÄÖÜ])")
# From the first word on, without list markers. An endless line comes in pieces.
_CONTENT = re.compile(r"(?:\.(?=[A-Z]))?[^\W_](?:.{0,1000}[^\s*_](?![^\W_])|[^\W_]{0,1000})")


class Node(NamedTuple):
    """A token of a parsed line. `head` is the place in the line of the token it depends on; a root's is its own."""

    start: int
    end: int
    head: int
    dependency: str
    tag: str


class Parser:
    """A spaCy pipeline, by package name or folder."""

    def __init__(self, pipeline: str) -> None:
        with needs_extra("papers", "Parsing"):
            import spacy
        try:
            self._nlp = spacy.load(pipeline, exclude=_UNUSED)
        except OSError as error:
            raise ModelError(
                f"the spaCy pipeline {pipeline} is not installed. Run: python -m spacy download {pipeline}"
            ) from error
        if not any("token.dep" in self._nlp.get_pipe_meta(name).assigns for name in self._nlp.pipe_names):
            raise ModelError(f"the spaCy pipeline {pipeline} has no dependency parser")
        if self._nlp.has_pipe("tagger") and self._nlp.has_pipe("morphologizer"):
            self._nlp.disable_pipe("morphologizer")
        # A folder must be found again from another working directory.
        self.pipeline = pipeline if spacy.util.is_package(pipeline) else str(Path(pipeline).resolve())
        self.language = self._nlp.lang
        # Self-trained pipelines all have the same name and version, so their scores have to tell them apart.
        scores = zlib.crc32(repr(self._nlp.meta.get("performance")).encode())
        self.name = "{lang}_{name}-{version}".format_map(self._nlp.meta) + f"-{scores:08x}"

    def __call__(self, lines: Iterable[str]) -> Iterator[list[Node]]:
        # spaCy fails on lone surrogates.
        for doc in self._nlp.pipe((line.encode(errors="replace").decode() for line in lines), batch_size=64):
            yield [Node(t.idx, t.idx + len(t), t.head.i, t.dep_, t.tag_ or t.pos_) for t in doc]


cached_parser = cache(Parser)


def line_spans(ad: Ad, labelled: Sequence[Skill] = ()) -> Iterator[tuple[int, int]]:
    """The lines and sentences of the ad's `stretches`. A parser would run a list's fragments together."""
    text = ad.text or ""
    for start, end in stretches(ad, labelled):
        for border in [*(match.span() for match in _BORDER.finditer(text, start, end)), (end, end)]:
            yield from (match.span() for match in _CONTENT.finditer(text, start, border[0]))
            start = border[1]


def distinct_lines(ads: Iterable[Ad]) -> list[str]:
    """Each line once, so that boilerplate and reposted ads weigh no more than any other line."""
    return list(dict.fromkeys((ad.text or "")[start:end] for ad in ads for start, end in line_spans(ad)))


def load_parser(language: str, choices: Sequence[str] = (), default: str | None = None) -> Parser:
    """The parser for a language. Each of the user's choices is "PIPELINE" or "LANGUAGE=PIPELINE"."""
    chosen = {code: pipeline for code, _, pipeline in (choice.rpartition("=") for choice in choices)}
    pipeline = chosen.get(language) or chosen.get("") or default or PIPELINES.get(language)
    advice = f"name one with --parser {language}=PIPELINE"
    if not pipeline:
        raise InputError(f"no parser is known for ads in the language {language}: {advice}")
    parser = cached_parser(pipeline)
    if "" in chosen and language not in chosen and parser.language not in (language, "xx"):  # xx is multilingual
        raise InputError(f"{pipeline} is no parser for ads in the language {language}: {advice}")
    return parser
