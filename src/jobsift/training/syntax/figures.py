"""The paper's two figures, as SVG."""

from collections import Counter
from collections.abc import Mapping
from html import escape

from jobsift.training.syntax.labelled import Labelled

_SHOWN_DEPENDENCIES = 12
_PANEL, _ROW = 380, 20
_NAME_WIDTH, _BAR_WIDTH = 90, 220


def dependency_counts(labelled: Labelled, skills: bool) -> Counter[str]:
    """How often each dependency links two skill terms, or two non-skill terms."""
    graph, wanted = labelled.graph, labelled.is_skill == skills
    dependencies = graph.dependencies[(graph.heads >= 0) & wanted & wanted[graph.heads]]
    return Counter(graph.labels[dependency] for dependency in dependencies.tolist())


def draw_dependencies(labelled: Labelled) -> str:
    """Figure 1."""
    panels = {}
    for title, skills in (("From skill term to skill term", True), ("Between non-skill terms", False)):
        counts = dependency_counts(labelled, skills)
        shown = dict(counts.most_common(_SHOWN_DEPENDENCIES))
        panels[title] = shown | {"all others": counts.total() - sum(shown.values())}
    return _bar_charts(panels)


def draw_confidences(labelled: Labelled) -> str:
    """Figure 2. A term that occurs once has τ 0 or 1, so frequent terms get a panel of their own."""
    bins = ["0", *(f"under {tenths / 10:.1f}" for tenths in range(1, 11)), "1"]
    entries = labelled.terms().values()
    panels = {}
    for title, least in (("Confidence τ of all terms", 1), ("Of terms that occur 5 times or more", 5)):
        shares = [entry.confidence for entry in entries if entry.occurrences >= least]
        counts = Counter(bins[int(share * 10) + 1 if share else 0] for share in shares)
        panels[title] = {name: counts[name] for name in bins}
    return _bar_charts(panels)


def _bar_charts(panels: Mapping[str, Mapping[str, int]]) -> str:
    """Side by side on one scale, each bar its share of its panel."""
    shares = {
        title: {name: count / max(sum(counts.values()), 1) for name, count in counts.items()}
        for title, counts in panels.items()
    }
    longest = max(share for panel in shares.values() for share in panel.values()) or 1
    width, height = _PANEL * len(panels), _ROW * (max(map(len, panels.values())) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for column, (title, panel) in enumerate(shares.items()):
        left = column * _PANEL + _NAME_WIDTH
        parts.append(f'<text x="{left}" y="{_ROW}" font-weight="bold">{title}</text>')
        for row, (name, share) in enumerate(panel.items(), 2):
            y, length = row * _ROW, round(_BAR_WIDTH * share / longest)
            parts.append(
                f'<text x="{left - 6}" y="{y}" text-anchor="end">{escape(name)}</text>'
                f'<rect x="{left}" y="{y - 12}" width="{length}" height="15" fill="#3b6ea5"/>'
                f'<text x="{left + length + 6}" y="{y}">{share:.1%}</text>'
            )
    return "\n".join([*parts, "</svg>\n"])
