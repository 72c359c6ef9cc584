"""Tunes the teacher, with the fast tagger's targets and loss."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.tagger.heads import Heads
from jobsift.tagger.transformer import Splitter
from jobsift.text.tokens import SPACED, Indices, tokenize
from jobsift.training.tagger.loss import tagging_loss
from jobsift.training.tagger.targets import from_labels
from jobsift.training.teacher.network import Teacher

_WINDOWS_A_STEP = 8
_HEAD_FACTOR = 20  # the new layers start from nothing, so they take larger steps than the encoder
_WARM_UP = 0.06
_FLATTENED = 0.15  # the share of ads shown without line breaks, as scrapers leave them


class Example(NamedTuple):
    """A window with its targets."""

    pieces: Indices
    places: Indices
    layout: Indices
    shares: NDArray[np.uint8]
    lengths: NDArray[np.uint8]


def best_device() -> torch.device:
    found = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    return found or torch.device("cpu")


def fit(
    teacher: Teacher,
    split: Splitter,
    ads: Sequence[Ad],
    heads: Heads,
    *,
    passes: int,
    rate: float,
    random: Generator,
    report: Callable[[str], None],
) -> None:
    """Tune in place. Progress is reported after each pass, and once a minute within it."""
    device = best_device()
    teacher.to(device).train()
    parts = [teacher.encoder.parameters(), [*teacher.layout.parameters(), *teacher.output.parameters()]]
    optimizer = torch.optim.AdamW([{"params": part} for part in parts])
    started = reported = time.monotonic()
    for done in range(passes):
        examples = [example for ad in ads for example in _examples(ad, split, heads, random)]
        steps = np.array_split(random.permutation(len(examples)), math.ceil(len(examples) / _WINDOWS_A_STEP))
        total = 0.0
        for step, chosen in enumerate(steps, 1):
            batch = [examples[index] for index in chosen]
            # A processor gains nothing from several windows at once, and one at a time needs far less memory.
            total += _backward(teacher, [[one] for one in batch] if device.type == "cpu" else [batch], heads, device)
            if not math.isfinite(total):
                raise InputError(f"the training diverged at the rate {rate:g}: try a lower one")
            progress = (done + (step - 0.5) / len(steps)) / passes
            for group, peak in zip(optimizer.param_groups, (rate, rate * _HEAD_FACTOR), strict=True):
                group["lr"] = peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            if step == len(steps) or time.monotonic() - reported > 60:
                reported = time.monotonic()
                minutes = (reported - started) / 60 * (passes / (done + step / len(steps)) - 1)
                place = f"pass {done + 1} of {passes}, step {step:,} of {len(steps):,}"
                report(f"{place}: loss {total / step:.4f}, about {minutes:,.0f} min left")
    teacher.cpu().eval()


def _examples(ad: Ad, split: Splitter, heads: Heads, random: Generator) -> Iterator[Example]:
    tokens = tokenize([ad.text or ""])
    if not len(tokens.keys):
        return
    targets, gaps = from_labels(ad, tokens, heads), tokens.gaps.copy()
    if random.random() < _FLATTENED:
        gaps[1:] = gaps[1:].clip(max=SPACED)
    for window in split(ad.text or "", tokens.starts, tokens.ends, gaps):
        lengths = targets.lengths[window.tokens]
        ends_inside = np.arange(len(lengths)) + lengths <= len(lengths)
        yield Example(window.pieces, window.places, window.layout, targets.shares[window.tokens], lengths * ends_inside)


def _backward(teacher: Teacher, groups: list[list[Example]], heads: Heads, device: torch.device) -> float:
    """Add up the gradient of these windows' mean loss a token, and return that loss."""
    tokens, total = sum(len(example.places) for group in groups for example in group), 0.0
    in_halves = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    for group in groups:
        pieces, places, layout, _, _ = zip(*group, strict=True)
        mask = [np.ones_like(row) for row in pieces]
        with torch.autocast(device.type, torch.bfloat16, enabled=in_halves):
            scores = teacher(*(_padded(rows, device) for rows in (pieces, places, layout, mask))).float()
        loss = torch.zeros((), device=device)
        for rows, example in zip(scores, group, strict=True):
            shares, lengths = (torch.from_numpy(part).to(device) for part in (example.shares, example.lengths))
            loss = loss + tagging_loss(heads, rows[: len(shares)], shares, lengths) * len(shares) / tokens
        loss.backward()  # type: ignore[no-untyped-call]
        total += loss.item()
    return total


def _padded(rows: Sequence[Indices], device: torch.device) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True).to(device)
