"""From labelled ads to a tagger's folder: from nothing, or on from a trained tagger."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace as replace_fields

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.labeller import Batch
from jobsift.tagger import Tagger, load_tagger
from jobsift.tagger.card import Card
from jobsift.training.tagger import export
from jobsift.training.tagger.corpus import Corpus
from jobsift.training.tagger.fit import HEAVY, Dropout, Recipe, fit
from jobsift.training.tagger.folder import model_folder
from jobsift.training.tagger.labels import describe, is_free, is_labelled
from jobsift.training.tagger.network import Network
from jobsift.training.tagger.targets import ANY_KIND

FROM_NOTHING = Recipe(passes=11)
# By then the tables know the training ads by heart. Hiding more of them makes the layers read the context again.
FINISHING = Recipe(
    passes=1, layer_rate=1e-3, table_rate=0.003, pair_rate=0.01, dropout=Dropout(0.45, 0.1, 0.7, 8, 12),
    section_weight=0.5, flattened=0.2,
)  # fmt: skip
# Small steps: the tagger is to move towards the new ads without leaving the old ones.
ADAPTING = Recipe(passes=12, layer_rate=2e-4, table_rate=0.005, pair_rate=0.02, batch_tokens=2500)
# New labels or a new language have further to go.
EXTENDING = replace(ADAPTING, passes=20, layer_rate=1.5e-3, table_rate=0.004, pair_rate=0.004, dropout=HEAVY)
_LABELS = {"sections": "sections", "skills": "skill_kinds", "facts": "fact_kinds"}  # a part's field in a card
_THRESHOLD = 0.41  # chosen on the dev split
_NEW_FEATURES, _NEW_PAIRS = 160_000, 320_000  # the most rows that one training adds
_SAMPLE = 100  # ads that fix the scales of the 8-bit layers


def train_tagger(
    ads: Sequence[Ad],
    output: Path,
    *,
    base: Path | None = None,
    teacher: Path | None = None,
    replace_kinds: bool = False,
    passes: int | None = None,
    width: int = 64,
    seed: int = 0,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Ads without any label are learned from the teacher's probabilities, or skipped if there is no teacher.

    Records that use only kinds of their own add them to the base model's, or with `replace_kinds` take their place.
    Section labels of their own always do, since a sentence has only one.
    """
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    start, expert = (None if folder is None else load_tagger(folder) for folder in (base, teacher))
    own = _other_schemes(ads, start.card) if start else set()
    dropped = own if replace_kinds else own & {"sections"}
    card = _card(ads, start, expert, dropped)
    if base is None or start is None:
        network, recipe = Network.new(width, len(card.heads.names)), FROM_NOTHING
    else:
        network = _with_heads(export.load(base), start.card, card)
        is_same_task = (card.heads.names, card.languages) == (start.heads.names, start.card.languages)
        recipe = ADAPTING if is_same_task else EXTENDING
    recipe = replace(recipe, passes=passes or recipe.passes)

    with model_folder(output) as folder:
        corpus = Corpus(card.heads, random)
        for ad in ads:
            if is_labelled(ad):
                corpus.add(_completed(ad, start, own - dropped, dropped) if start else ad)
            elif expert:
                corpus.add(ad, expert)
        if not (examples := corpus.examples(corpus.predicted)):
            raise InputError("there is nothing to learn: no record has a text with sections, skills or facts")
        network.word_table.add(*corpus.word_counts(), _NEW_FEATURES)
        network.pair_table.add(*corpus.pair_counts(), _NEW_PAIRS)
        fit(
            network,
            corpus,
            examples,
            recipe,
            lambda done, loss: report(f"pass {done} of {recipe.passes}: loss {loss:.4f}"),
        )
        if start is None:
            _finish(network, corpus, report)
        sample = [ads[index] for index in random.permutation(len(ads))[:_SAMPLE]]
        export.save(network, card, Batch(sample), folder)


def _finish(network: Network, corpus: Corpus, report: Callable[[str], None]) -> None:
    """A last pass that leans to the checked labels, made twice from the same start. The mean is steadier."""
    twin = deepcopy(network)
    for copy, predicted in (network, []), (twin, corpus.predicted[::3]):
        examples = corpus.examples(predicted) or corpus.predicted
        fit(copy, corpus, examples, FINISHING, lambda _, loss: report(f"finishing: loss {loss:.4f}"))
    with torch.no_grad():
        for own, other in zip(network.weights(), twin.weights(), strict=True):
            own.lerp_(other, 0.5)


def _card(ads: Sequence[Ad], start: Tagger | None, expert: Tagger | None, dropped: set[str]) -> Card:
    if start and start.card.encoder != "hashed":
        raise InputError(f"training goes on only from a fast tagger, and {start.name} is a teacher: use --teacher")
    kept = replace_fields(start.card, **{_LABELS[part]: [] for part in dropped}) if start else None
    card = describe(ads, "tagger", "hashed", expert.card if expert else kept)
    if expert and card.heads.names != expert.heads.names:
        raise InputError(f"the records use labels that the teacher {expert.name} does not know")
    return replace_fields(card, threshold=start.card.threshold if start else _THRESHOLD)


def _with_heads(network: Network, old: Card, new: Card) -> Network:
    """Keep the output weights of the labels that stay, and start the new ones afresh."""
    before, after = network.context.output, torch.nn.Linear(network.context.output.in_features, len(new.heads.names))
    with torch.no_grad():
        for row, name in enumerate(new.heads.names):
            if name in old.heads.names:
                source = old.heads.names.index(name)
                after.weight[row], after.bias[row] = before.weight[source], before.bias[source]
    network.context.output = after
    return network


def _completed(ad: Ad, start: Tagger, extended: set[str], dropped: set[str]) -> Ad:
    """Add the starting model's own results for what was not labelled, so that it is not forgotten."""
    if ad.language and ad.language not in start.languages:
        return ad
    found, given = start.label(Batch([ad]))[0], ad.spans
    ad = replace_fields(ad)
    if ad.sections is None and "sections" not in dropped:
        ad.sections = found.sections
    for part in "skills", "facts":
        own, spans = getattr(ad, part), getattr(found, part)
        if spans is not None and part not in dropped and (own is None or part in extended):
            free = [span for span in spans if is_free(span, given)]
            setattr(ad, part, [*(own or ()), *(replace_fields(span, confidence=None) for span in free)])
    return ad


def _other_schemes(ads: Sequence[Ad], card: Card) -> set[str]:
    """The parts in which the records use only labels of their own."""
    used = {
        "sections": {section.label for ad in ads for section in ad.sections or ()},
        "skills": {skill.kind for ad in ads for skill in ad.skills or ()} - {ANY_KIND},
        "facts": {fact.kind for ad in ads for fact in ad.facts or ()} - {ANY_KIND},
    }
    return {part for part, labels in used.items() if labels and labels.isdisjoint(getattr(card, _LABELS[part]))}
