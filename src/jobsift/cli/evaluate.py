"""`jobsift evaluate`: score a method, or a file of its results, against labelled ads."""

import json
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from jobsift.cli import options
from jobsift.cli.app import app
from jobsift.cli.terminal import console, progress, safe_line, say
from jobsift.errors import InputError

if TYPE_CHECKING:
    from jobsift.ad import Ad
    from jobsift.analyzer import Analyzer
    from jobsift.metrics import Estimate, SkillAudit


class _Scores(NamedTuple):
    ads: int
    failed: int
    figures: dict[str, "Estimate"]
    audit: list["SkillAudit"] | None


@app.command()
def evaluate(
    files: Annotated[list[Path], Argument(metavar="GOLD...", help="Records with the right sections, skills or facts.")],
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Score these results, in place of running an analyzer.")
    ] = None,
    audit: Annotated[
        bool, Option("--audit", help="Also give each frequent skill's precision, recall and error in its share of ads.")
    ] = False,
    top: Annotated[int, Option(metavar="N", min=1, max=1000, help="The most skills to audit.")] = 20,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of tables.")] = False,
    model: options.Model = None,
    sections: options.Sections = None,
    skills: options.Skills = None,
    taxonomy: options.Taxonomy = None,
    language: options.Language = None,
) -> None:
    """Score against labelled ads, for each language, with 95% intervals."""
    if predictions and (model or sections or skills or language):
        raise InputError("--predictions are scored as they are: leave out --model, --sections, --skills and --language")
    from jobsift.analyzer import Analyzer
    from jobsift.files import read_records
    from jobsift.metrics import pair

    gold = _read_gold(files)
    if audit and all(ad.skills is None for ad in gold):
        raise InputError("--audit needs gold ads with skills, and these have none")
    if predictions:
        predicted = pair(gold, read_records(predictions, own_kinds=True, check=False))
    else:
        analyzer = Analyzer(model, sections=sections, skills=skills, taxonomy=taxonomy, language=language)
        predicted = _analyze(analyzer, gold)
    for error, times in Counter(ad.error for ad in predicted if ad.error).most_common(3):
        say(f"{times:,} of {len(gold):,} ads count as all missed: {safe_line(error)}")

    groups: dict[str, tuple[list[Ad], list[Ad]]] = {}
    for wanted, got in zip(gold, predicted, strict=True):
        group = groups.setdefault(wanted.language or got.language or "unknown", ([], []))
        group[0].append(wanted)
        group[1].append(got)
    scores = {code: _score(*groups[code], top if audit else None, taxonomy) for code in sorted(groups)}
    models = sorted({ad.model for ad in predicted if ad.model})
    if as_json:
        print(json.dumps(_plain({"models": models, "languages": scores}), indent=2))
    else:
        _show(scores, models)


def _read_gold(files: Sequence[Path]) -> list["Ad"]:
    from jobsift.files import read_records

    gold, skipped = [], 0
    for file in files:
        for ad in read_records(file, own_kinds=True):
            if not ad.sections and ad.skills is None and ad.facts is None:
                skipped += 1
            elif ad.text is None:
                raise InputError(f"{file}: gold ads need their text, and the ad {ad.id!r} has none")
            else:
                gold.append(ad)
    if not gold:
        raise InputError("no gold ad has sections, skills or facts")
    if skipped:
        say(f"Left out {skipped:,} of {skipped + len(gold):,} gold ads for having no labels.")
    return gold


def _analyze(analyzer: "Analyzer", gold: list["Ad"]) -> list["Ad"]:
    predicted = []
    with progress("Analysing", len(gold)) as advance:
        for ad in analyzer.pipe(gold):
            predicted.append(ad)
            advance(1)
    return predicted


def _score(gold: list["Ad"], predicted: list["Ad"], top: int | None, taxonomy: Path | None) -> _Scores:
    from jobsift.metrics import Tally, audit

    audited = None
    if top:
        with_skills = [place for place, ad in enumerate(gold) if ad.skills is not None]
        wanted, got = (_names([side[place] for place in with_skills], taxonomy) for side in (gold, predicted))
        audited = audit(wanted, got, top)
    return _Scores(len(gold), sum(bool(ad.error) for ad in predicted), Tally(gold, predicted).estimates(), audited)


def _names(ads: list["Ad"], taxonomy: Path | None) -> list[set[str]]:
    """The names of each ad's skills. Where a skill has none, it gets the one that the analyzer would give."""
    from jobsift.meaning import Interpreter

    copies = deepcopy(ads)
    # Naming also adds and drops spans. Only those that were there are scored.
    skills = [list(ad.skills or ()) for ad in copies]
    Interpreter(taxonomy)([ad for ad in copies if not all(skill.name for skill in ad.skills or ())])
    return [
        {given.name or named.name or named.text for given, named in zip(ad.skills or (), spans, strict=True)}
        for ad, spans in zip(ads, skills, strict=True)
    ]


def _plain(value: Any) -> Any:
    """Named tuples as objects, and numbers rounded."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return round(value, 2) if isinstance(value, float) else value


def _show(scores: dict[str, _Scores], models: list[str]) -> None:
    if models:
        console().print(safe_line(f"Model: {', '.join(models)}"))
    names = dict.fromkeys(name for part in scores.values() for name in part.figures)
    _print_table(
        ["figure (95% interval)", *(f"{code}, {part.ads:,} ads" for code, part in scores.items())],
        [[name, *(_cell(part.figures.get(name)) for part in scores.values())] for name in names],
    )
    for code, part in scores.items():
        if part.audit:
            rows = [
                [row.name, f"{row.gold_share:.1f}", _cell(row.share_error, "+.1f")]
                + [_cell(ratio, ".0f") for ratio in (row.precision, row.recall)]
                for row in part.audit
            ]
            _print_table([f"skill, {code}", "% of ads", "error in that", "precision", "recall"], rows)
        elif part.audit is not None:
            say(f"No skill is in enough ads in {safe_line(code)} to audit it.")


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    from rich.table import Column, Table

    first, *others = map(safe_line, header)
    columns = (Column(title, justify="right", overflow="fold") for title in others)
    table = Table(Column(first, overflow="fold"), *columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(safe_line, row))
    screen = console()
    if not screen.is_terminal:
        screen.width = 1000  # one line a row
    screen.print("", table)


def _cell(estimate: "Estimate | None", form: str = ".1f") -> str:
    return "-" if estimate is None else f"{estimate.value:{form}} ({estimate.low:{form}}, {estimate.high:{form}})"
