"""Writes a trained network as a tagger's folder, and reads it back for more training."""

import hashlib
import logging
import warnings
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

import msgspec
import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime import quantization
from torch import Tensor, nn

from jobsift.errors import ModelError
from jobsift.labeller import Batch
from jobsift.tagger.card import Card
from jobsift.tagger.features import BLOCK, FEATURES
from jobsift.tagger.hashed import CONTEXT_FILE, WORDS_AT_ONCE, WORDS_FILE, HashedEncoder
from jobsift.training.tagger.network import Network

_LAYERS_FILE = "layers.npz"  # the layers before rounding, from which training can go on


class _Table(nn.Module):
    """A table in bytes, with one scale a row."""

    codes: Tensor
    scales: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scales = (table.abs().amax(1, keepdim=True) / 127).half()
        self.register_buffer("codes", (table / scales.float().clamp(min=1e-7)).round().clamp(-127, 127).to(torch.int8))
        self.register_buffer("scales", scales)

    def forward(self, features: Tensor) -> Tensor:
        rows = features % self.codes.shape[0]
        return self.codes[rows].float() * self.scales[rows].float()


class _Words(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.table, self.layers = _Table(network.word_table), network.words

    def forward(self, features: Tensor, weights: Tensor) -> Tensor:
        vectors: Tensor = self.layers((weights.unsqueeze(1) @ self.table(features))[:, 0])
        return vectors


class _Context(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.table, self.layers = _Table(network.pair_table), network.context

    def forward(self, words: Tensor, pairs: Tensor, layout: Tensor) -> Tensor:
        scores: Tensor = self.layers(words, self.table(pairs), layout)
        return scores


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, inputs: Iterator[dict[str, NDArray[np.generic]]]) -> None:
        self._inputs = inputs

    def get_next(self) -> dict[str, NDArray[np.generic]] | None:
        return next(self._inputs, None)


def save(network: Network, card: Card, sample: Batch, folder: Path) -> None:
    """The sample fixes the scales of the 8-bit layers, so that they do not change from ad to ad."""
    folder.mkdir(parents=True, exist_ok=True)
    network.eval()
    features = torch.zeros(WORDS_AT_ONCE, FEATURES, dtype=torch.int64)
    write_onnx(_Words(network), {"features": features, "weights": features.float()}, folder / WORDS_FILE)
    tokens = torch.zeros(1, 2 * BLOCK, dtype=torch.int64)
    inputs = {
        "words": torch.zeros(*tokens.shape, network.context.spread.out_features),
        "pairs": tokens,
        "layout": tokens + 1,
    }
    write_onnx(_Context(network), inputs, folder / CONTEXT_FILE, dict.fromkeys(inputs, "tokens"))
    _quantize(folder / CONTEXT_FILE, HashedEncoder(folder).inputs(sample))
    np.savez(
        folder / _LAYERS_FILE,
        allow_pickle=False,
        **{name: p.detach().numpy() for name, p in network.named_parameters()},
    )
    digest = hashlib.sha256(b"".join((folder / name).read_bytes() for name in (WORDS_FILE, CONTEXT_FILE)))
    msgspec.structs.replace(card, name=f"{card.name}-{digest.hexdigest()[:8]}").save(folder)


def load(folder: Path) -> Network:
    try:
        with (folder / _LAYERS_FILE).open("rb") as archive, np.load(archive) as layers:
            state = {name: torch.from_numpy(weights) for name, weights in layers.items()}
    except (OSError, EOFError, ValueError, BadZipFile) as error:
        raise ModelError(f"training cannot go on from {folder}: its {_LAYERS_FILE} is missing or damaged") from error
    for table, file in ("word_table", WORDS_FILE), ("pair_table", CONTEXT_FILE):
        stored = {part.name: onnx.numpy_helper.to_array(part) for part in onnx.load(folder / file).graph.initializer}
        state[table] = torch.from_numpy(stored["table.codes"] * stored["table.scales"].astype(np.float32))
    outputs, width = state["context.output.weight"].shape
    network = Network(width, outputs)
    network.load_state_dict(state)
    return network


def write_onnx(module: nn.Module, inputs: dict[str, Tensor], path: Path, varying: dict[str, str] | None = None) -> None:
    """`varying` names the second axis of each input whose length is free."""
    axes = {name: {1: axis} for name, axis in (varying or {}).items()}
    with warnings.catch_warnings(action="ignore"):  # the tracer warns of every Python number
        torch.onnx.export(
            module.eval(), tuple(inputs.values()), path, input_names=list(inputs), dynamic_axes=axes, dynamo=False,
            opset_version=17,
        )  # fmt: skip


def _quantize(path: Path, inputs: Iterator[dict[str, NDArray[np.generic]]]) -> None:
    """Run the convolutions, and what lies between them, in 8 bits: nearly twice as fast."""
    nodes = [node.name for node in onnx.load(path).graph.node if "before" in node.name or "after" in node.name]
    logging.disable(logging.WARNING)  # advice on other quantisation formats
    try:
        quantization.quantize_static(
            path,
            path,
            _Samples(inputs),
            quant_format=quantization.QuantFormat.QOperator,
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_quantize=nodes,
            per_channel=True,
            reduce_range=True,  # with full 8-bit weights, sums overflow on processors without VNNI
            extra_options={"CalibMovingAverage": True},
        )
    finally:
        logging.disable(logging.NOTSET)
