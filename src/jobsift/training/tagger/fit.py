"""The training loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from jobsift.tagger.features import SHAPE, feature_weights
from jobsift.training.tagger.augment import Example
from jobsift.training.tagger.corpus import Corpus, TrainingBatch
from jobsift.training.tagger.loss import SECTION_WEIGHT, tagging_loss
from jobsift.training.tagger.network import Network, gather
from jobsift.training.tagger.optimizers import LayerOptimizer, TableOptimizer


class Dropout(NamedTuple):
    features: float
    words: float  # only the shape stays
    pairs: float
    rare_features: float = 4  # one with this count is hidden half of the time
    rare_pairs: float = 6


LIGHT, HEAVY = Dropout(0.15, 0.03, 0.3), Dropout(0.35, 0.08, 0.6)


@dataclass(frozen=True)
class Recipe:
    passes: int
    layer_rate: float = 4e-3
    table_rate: float = 0.05
    pair_rate: float = 0.06
    batch_tokens: int = 5000
    dropout: Dropout = LIGHT
    section_weight: float = SECTION_WEIGHT
    flattened: float = 0  # the share of ads that lose their line breaks; above 0, each also gives a flat excerpt


@contextmanager
def _on_one_thread() -> Iterator[None]:
    """The steps are so small that more threads gain little, and on a busy machine they wait for each other for ages."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


@_on_one_thread()
def fit(
    network: Network, corpus: Corpus, examples: list[Example], recipe: Recipe, report: Callable[[int, float], None]
) -> None:
    """Train in place, and report each pass's number and mean loss."""
    tokens = sum(len(example.words) for example in examples) * (1.3 if recipe.flattened else 1.1)  # with excerpts
    words = TableOptimizer(network.word_table.vectors, recipe.table_rate)
    pairs = TableOptimizer(network.pair_table.vectors, recipe.pair_rate)
    layers = LayerOptimizer(network, recipe.layer_rate)
    network.train()
    for done in range(recipe.passes):
        losses, seen = [], 0
        for batch in corpus.batches(examples, recipe.batch_tokens, recipe.flattened):
            scores = _scores(network, batch, words, pairs, recipe, corpus.random)
            shares, lengths = (torch.from_numpy(part).flatten(0, 1) for part in (batch.shares, batch.lengths))
            loss = tagging_loss(corpus.heads, scores.flatten(0, 1), shares, lengths, recipe.section_weight)
            loss.backward()  # type: ignore[no-untyped-call]
            seen += batch.words.size
            progress = (done + min(seen / tokens, 0.999)) / recipe.passes
            for optimizer in words, pairs, layers:
                optimizer.step(min(progress * 100, 1, (1 - progress) / 0.8))
            losses.append(loss.item())
        report(done + 1, float(np.mean(losses)))
    network.eval()


def _scores(
    network: Network,
    batch: TrainingBatch,
    words: TableOptimizer,
    pairs: TableOptimizer,
    recipe: Recipe,
    random: np.random.Generator,
) -> Tensor:
    dropout, word_table, pair_table = recipe.dropout, network.word_table, network.pair_table
    # Dropping features makes the network read a word's parts and its context, as it must for a word it never saw.
    rows = word_table.rows(batch.features)
    weights = feature_weights(batch.features) * _kept(rows.shape, dropout.features, random)
    weights *= _known(word_table.counts[rows], dropout.rare_features, random.random((len(rows), 1)))
    weights[random.random(len(weights)) < dropout.words] *= np.arange(weights.shape[1]) == SHAPE
    present = weights > 0
    vectors, places = words.take(rows[present])
    offsets = torch.from_numpy(np.cumsum(present.sum(axis=1)) - present.sum(axis=1))
    sums = functional.embedding_bag(
        places, vectors, offsets, mode="sum", per_sample_weights=torch.from_numpy(weights[present])
    )
    word_vectors = gather(functional.pad(network.words(sums), (0, 0, 1, 0)), torch.from_numpy(batch.words))

    rows = pair_table.rows(batch.pairs)
    weights = _kept(rows.shape, dropout.pairs, random)
    weights *= _known(pair_table.counts[rows], dropout.rare_pairs, random.random(rows.shape))
    pair_vectors = gather(*pairs.take(rows)) * torch.from_numpy(weights).unsqueeze(2)
    scores: Tensor = network.context(word_vectors, pair_vectors, *map(torch.from_numpy, (batch.layout, *batch.pieces)))
    return scores


def _known(counts: NDArray[np.int64], rare: float, chances: NDArray[np.float64]) -> NDArray[np.bool_]:
    """A rare feature is often hidden, since a new ad will as often have one that was never seen."""
    return chances < counts / (counts + rare)


def _kept(shape: tuple[int, ...], dropout: float, random: np.random.Generator) -> NDArray[np.float32]:
    return np.divide(random.random(shape, np.float32) >= dropout, 1 - dropout, dtype=np.float32)
