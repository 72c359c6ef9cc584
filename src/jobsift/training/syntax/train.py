"""From labelled and unlabelled ads to a model folder and machine-labelled records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from jobsift.ad import Ad
from jobsift.analyzer import MAX_CHARACTERS, Analyzer
from jobsift.errors import InputError
from jobsift.files import replacing
from jobsift.labeller import Batch
from jobsift.syntax.model import CARD, FORMAT, Card, load_syntax, rules_path, vocabulary_path
from jobsift.syntax.parser import distinct_lines, load_parser
from jobsift.syntax.vocabulary import EXPANDED, write_vocabulary
from jobsift.text.language import detect_language
from jobsift.training.syntax.figures import draw_confidences, draw_dependencies
from jobsift.training.syntax.labelled import Labelled
from jobsift.training.syntax.loop import Learned, learn
from jobsift.training.syntax.parses import ParseCache

Report = Callable[[str], None]


def train_syntax(
    labelled: Iterable[Ad],
    unlabelled: Iterable[Ad],
    folder: Path,
    *,
    parsers: Sequence[str] = (),
    language: str | None = None,
    parses: Path | None = None,
    jobs: int | None = None,
    report: Report = lambda _: None,
) -> Iterator[Ad]:
    """Write a model for each language of the labelled ads, and return the unlabelled ads with its labels."""
    if (folder / CARD).exists():
        raise InputError(f"{folder} holds a model, perhaps with your edits: name another folder, or delete its {CARD}")
    examples = _by_language((ad for ad in labelled if ad.skills is not None), language, report)
    for code in [code for code, ads in examples.items() if not any(ad.skills for ad in ads)]:
        report(f"{code}: left out, since no skill is labelled in its {len(examples.pop(code)):,} ads")
    if not examples:
        raise InputError("no labelled ad has a skill: training needs records with `text` and `skills`")
    caches = {
        code: ParseCache(load_parser(code, parsers), parses or folder / "parses", jobs, partial(_tell, report, code))
        for code in examples
    }
    corpus = _by_language((replace(ad, skills=None, facts=None) for ad in unlabelled), language, report)
    for code in sorted(corpus.keys() - examples.keys()):
        report(f"{code}: left out {len(corpus.pop(code)):,} unlabelled ads, since no labelled ad is in their language")

    models = {}
    for code, store in caches.items():
        store.report(f"{len(examples[code]):,} labelled and {len(corpus.get(code, ())):,} unlabelled ads")
        known = Labelled(examples[code], store.graph)
        models[code] = learn(known, store.graph(distinct_lines(corpus.get(code, ()))), report=store.report)
        skills = Counter(entry.source == EXPANDED for entry in models[code].vocabulary.values() if entry.is_skill)
        store.report(f"{skills[False]:,} skill terms and phrases from the labelled ads, {skills[True]:,} new ones")
        for name, figure in (("dependencies", draw_dependencies(known)), ("confidence", draw_confidences(known))):
            with replacing(folder / f"{code}-{name}.svg") as path:
                path.write_text(figure, encoding="utf-8")
    save_model(folder, models, {code: store.parser.pipeline for code, store in caches.items()})
    return _machine_labelled(folder, corpus, examples)


def save_model(folder: Path, models: Mapping[str, Learned], pipelines: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for language, model in models.items():
        write_vocabulary(model.vocabulary, vocabulary_path(folder, language))
        rules_path(folder, language).write_bytes(msgspec.json.encode(model.rules))
    with replacing(folder / CARD) as path:  # last, since it says that the rest is complete
        path.write_bytes(msgspec.json.format(msgspec.json.encode(Card(FORMAT, pipelines))) + b"\n")


def _by_language(ads: Iterable[Ad], language: str | None, report: Report) -> dict[str, list[Ad]]:
    """The usable ads, each with its language and, where the bundled tagger knows that, with sections."""
    groups: dict[str, list[Ad]] = {}
    faults = []
    analyzer = cache(lambda code=None: Analyzer(language=code))
    for ad in ads:
        if ad.error or not ad.text or len(ad.text) > MAX_CHARACTERS:
            faults.append(ad.error or f"ad {ad.id} is empty or has over {MAX_CHARACTERS:,} characters")
        else:
            code = (language or ad.language or detect_language(ad.text)).lower()
            if not (code.isascii() and code.isalpha()):  # it becomes a file name
                raise InputError(f"language must be a code such as de or en, got {code!r}")
            groups.setdefault(code, []).append(replace(ad, language=code))
    if faults:
        report(f"left out {len(faults):,} unusable ads. The first: {faults[0]}")
    for code, group in groups.items():
        if (bare := [ad for ad in group if not ad.sections]) and code in analyzer().languages:
            for ad, result in zip(bare, analyzer(code).pipe(bare), strict=True):
                ad.set_sections(result.sections)
    return dict(sorted(groups.items()))


def _machine_labelled(folder: Path, corpus: dict[str, list[Ad]], examples: dict[str, list[Ad]]) -> Iterator[Ad]:
    """Records with skills alone. An ad that is also among the labelled ones keeps those labels."""
    model = load_syntax(folder)
    for language, ads in corpus.items():
        given = {ad.text: ad for ad in examples[language]}
        for ad in ads:
            if ad.text in given:
                yield replace(ad, model=given[ad.text].model, sections=None, skills=given[ad.text].skills)
                continue
            result = replace(ad, model=model.name, skills=model.label(Batch([ad]))[0].skills)
            result.place_spans()
            yield replace(result, sections=None)


def _tell(report: Report, language: str, message: str) -> None:
    report(f"{language}: {message}")
