"""Each section's probability along an ad, as SVG."""

import re
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from jobsift.ad import Ad, Section
from jobsift.labeller import Curves

# Okabe and Ito's colours, which stay apart for colour-blind readers. Each label also has its own dashes.
SECTION_COLOURS = {
    "company": "#cc79a7",
    "job": "#0072b2",
    "requirements": "#d55e00",
    "offer": "#009e73",
    "other": "#7d8793",
}
_SPARE_COLOURS = ("#e69f00", "#56b4e9", "#7b4fb3", "#8c6d31")
_DASHES = ("none", "9 4", "3 3", "10 3 2 3", "1 4")

_WIDTH, _LEFT, _RIGHT = 900, 76, 880
_PLOT_HEIGHT, _ROW = 200, 26
_CHARACTER_WIDTH = 7.5
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def draw_curves(ad: Ad, curves: Curves, gold: Sequence[Section] | None = None) -> str:
    """An `<svg>` element with the curves above the ad's sections, and above the gold ones if given.

    `ad` and `curves` are what `Analyzer.with_curves` returns. There is no script and no style, so the element can
    stand in a page with a strict content security policy. Its text has the page's colour.
    """
    text = ad.text or ""
    bands = {name: sections for name, sections in (("found", ad.sections), ("gold", gold)) if sections}
    labels = dict.fromkeys([*curves.labels, *(section.label for band in bands.values() for section in band)])
    colours = {
        label: SECTION_COLOURS.get(label, _SPARE_COLOURS[number % len(_SPARE_COLOURS)])
        for number, label in enumerate(labels)
    }
    scale = (_RIGHT - _LEFT) / max(len(text), 1)

    parts, top = _legend(colours)
    bottom = top + _PLOT_HEIGHT
    parts += _grid(top, len(text), scale)
    parts += _lines(curves, colours, scale, bottom)
    for row, (name, sections) in enumerate(bands.items(), 1):
        parts += _band(name, sections, text, colours, scale, bottom + row * _ROW + 14)
    height = bottom + (len(bands) + 1) * _ROW + 18
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" role="img" fill="currentColor" '
        'font-family="system-ui, sans-serif" font-size="13" aria-label="The probability of each section along the ad">'
        + "".join(parts)
        + "</svg>"
    )


def _legend(colours: dict[str, str]) -> tuple[list[str], int]:
    """The legend, and the height at which the plot begins below it."""
    parts, x, y = [], float(_LEFT), 16
    for label in colours:
        width = 60 + len(label) * _CHARACTER_WIDTH
        if x > _LEFT and x + width > _WIDTH:
            x, y = _LEFT, y + 20
        parts += [f'<path d="M{x} {y - 4}h32" {_stroke(label, colours)}/>', _text(x + 38, y, label)]
        x += width
    return parts, y + 16


def _grid(top: int, characters: int, scale: float) -> Iterator[str]:
    for probability in (0, 0.5, 1):
        y = top + (1 - probability) * _PLOT_HEIGHT
        yield f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="currentColor" opacity="0.2"/>'
        yield _text(_LEFT - 8, y + 4, f"{probability:.0%}", "end")
    step = next(unit * 10**power for power in range(12) for unit in (1, 2, 5) if unit * 10**power * 8 >= characters)
    for offset in range(0, characters + 1, step):
        yield _text(_LEFT + offset * scale, top + _PLOT_HEIGHT + 18, f"{offset:,}", "middle")
    yield _text((_LEFT + _RIGHT) / 2, top + _PLOT_HEIGHT + 33, "characters", "middle")


def _lines(curves: Curves, colours: dict[str, str], scale: float, bottom: int) -> Iterator[str]:
    # Tokens that fall on one column are averaged, so that the figure's size does not grow with the ad's.
    columns, firsts, counts = np.unique((curves.starts * scale).astype(np.int64), return_index=True, return_counts=True)
    heights = np.add.reduceat(curves.probabilities, firsts) / counts[:, None] * _PLOT_HEIGHT
    for label, line in zip(curves.labels, heights.T.tolist(), strict=True):
        points = " ".join(f"{_LEFT + x},{bottom - y:.1f}" for x, y in zip(columns.tolist(), line, strict=True))
        yield f'<polyline points="{points}" fill="none" {_stroke(label, colours)}>{_title(label)}</polyline>'


def _band(
    name: str, sections: Sequence[Section], text: str, colours: dict[str, str], scale: float, y: int
) -> Iterator[str]:
    yield _text(_LEFT - 8, y + 15, name, "end")
    for section in sections:
        x, width = _LEFT + section.start * scale, (section.end - section.start) * scale
        opening = " ".join(text[section.start : min(section.end, section.start + 80)].split())
        colour = colours[section.label]
        yield (
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="21" fill="{colour}" fill-opacity="0.3" '
            f'stroke="{colour}">{_title(f"{section.label}: {opening}")}</rect>'
        )
        if width >= len(section.label) * _CHARACTER_WIDTH:
            yield _text(x + width / 2, y + 15, section.label, "middle")


def _stroke(label: str, colours: dict[str, str]) -> str:
    dashes = _DASHES[list(colours).index(label) % len(_DASHES)]
    return f'stroke="{colours[label]}" stroke-width="2" stroke-dasharray="{dashes}" stroke-linejoin="round"'


def _text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{_escaped(content)}</text>'


def _title(content: str) -> str:
    return f"<title>{_escaped(content)}</title>"


def _escaped(content: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", content))
