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
from jobsift.tagger.pieces import PIECE
from jobsift.training.tagger.format1 import BlockLayers, SharedTable
from jobsift.training.tagger.network import ContextLayers, Network, WordLayers
from jobsift.training.tagger.tables import Table

_LAYERS_FILE = "layers.npz"  # the layers before rounding, from which training can go on
_LOOKUP = "LabelEncoder"


class _Bytes(nn.Module):
    """A table's vectors in bytes, with one scale a row or one for all."""

    codes: Tensor
    scales: Tensor

    def __init__(self, vectors: Tensor, by_row: bool) -> None:
        super().__init__()
        scales = (vectors.abs().amax(1, keepdim=True) / 127).half() if by_row else vectors.abs().max() / 127
        codes = (vectors / scales.float().clamp(min=1e-7)).round().clamp(-127, 127)
        self.register_buffer("codes", codes.to(torch.int8))
        self.register_buffer("scales", scales)


class _Words(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.table, self.layers = _Bytes(network.word_table.vectors, by_row=True), network.words

    def forward(self, features: Tensor, weights: Tensor) -> Tensor:
        weights = weights.unsqueeze(1) * self.table.scales[features].float().reshape(len(features), 1, -1)
        vectors: Tensor = self.layers((weights @ self.table.codes[features].float())[:, 0])
        return vectors


class _Context(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        # One scale, since this table is read for every token.
        self.table, self.layers = _Bytes(network.pair_table.vectors, by_row=False), network.context

    def forward(self, words: Tensor, pairs: Tensor, *rest: Tensor) -> Tensor:
        scores: Tensor = self.layers(words, self.table.codes[pairs].float() * self.table.scales, *rest)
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
    _add_lookup(folder / WORDS_FILE, "features", network.word_table)
    tokens, pieces = torch.zeros(1, 2 * BLOCK, dtype=torch.int64), torch.zeros(1, 3, PIECE, dtype=torch.int64)
    words = torch.zeros(*tokens.shape, network.words.direct.out_features)
    inputs = {"words": words, "pairs": tokens, "layout": tokens + 1}
    inputs |= {"members": pieces, "weights": pieces.float(), "owners": tokens + 2}
    axes = dict.fromkeys(inputs, "tokens") | {"members": "pieces", "weights": "pieces"}
    write_onnx(_Context(network), inputs, folder / CONTEXT_FILE, axes)
    _add_lookup(folder / CONTEXT_FILE, "pairs", network.pair_table)
    _quantize(folder / CONTEXT_FILE, HashedEncoder(folder).inputs(sample))
    np.savez(
        folder / _LAYERS_FILE,
        allow_pickle=False,
        **{name: p.detach().numpy() for name, p in network.named_parameters()},
    )
    digest = hashlib.sha256(b"".join((folder / name).read_bytes() for name in (WORDS_FILE, CONTEXT_FILE)))
    msgspec.structs.replace(card, name=f"{card.name}-{digest.hexdigest()[:8]}").save(folder)


def load(folder: Path) -> Network:
    tables = _read_table(folder / WORDS_FILE), _read_table(folder / CONTEXT_FILE)
    try:
        with (folder / _LAYERS_FILE).open("rb") as archive, np.load(archive) as layers:
            state = {name: torch.from_numpy(weights) for name, weights in layers.items()}
        return _assemble(state, len(Card.load(folder).heads.names), *tables)
    except (OSError, EOFError, ValueError, BadZipFile, KeyError, RuntimeError) as error:
        raise ModelError(f"training cannot go on from {folder}: its {_LAYERS_FILE} is missing or damaged") from error


def _assemble(state: dict[str, Tensor], outputs: int, *tables: Table) -> Network:
    width = state["context.output.weight"].shape[1]
    if isinstance(tables[0], SharedTable):
        network = Network(WordLayers(width, topic=0), BlockLayers(width, outputs), *tables)
    else:
        network = Network(WordLayers(width), ContextLayers(width, outputs), *tables)
    network.load_state_dict(state)
    return network


def _add_lookup(path: Path, name: str, table: Table) -> None:
    """Put the step from a feature to its row behind this input. torch cannot export a hash map."""
    model = onnx.load(path)
    for node in model.graph.node:
        node.input[:] = ["rows" if each == name else each for each in node.input]
    if isinstance(table, SharedTable):
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.array(len(table.vectors), np.int64), "size"))
        lookup = onnx.helper.make_node("Mod", [name, "size"], ["rows"])
    else:
        keys = table.features.tolist()
        lookup = onnx.helper.make_node(
            _LOOKUP, [name], ["rows"], domain="ai.onnx.ml", keys_int64s=keys, values_int64s=range(len(keys)),
            default_int64=0,
        )  # fmt: skip
        model.opset_import.append(onnx.helper.make_opsetid("ai.onnx.ml", 3))
    model.graph.node.insert(0, lookup)
    onnx.save(model, path)


def _read_table(path: Path) -> Table:
    graph = onnx.load(path).graph
    stored = {part.name: onnx.numpy_helper.to_array(part) for part in graph.initializer}
    vectors = torch.from_numpy(stored["table.codes"] * stored["table.scales"].astype(np.float32))
    lookup = next((node for node in graph.node if node.op_type == _LOOKUP), None)
    if lookup is None:
        return SharedTable.trained(np.ones(len(vectors), np.uint32), vectors)
    return Table.trained(np.array(onnx.helper.get_node_attr_value(lookup, "keys_int64s"), np.uint32), vectors)


def write_onnx(module: nn.Module, inputs: dict[str, Tensor], path: Path, varying: dict[str, str] | None = None) -> None:
    """`varying` names the second axis of each input whose length is free."""
    axes = {name: {1: axis} for name, axis in (varying or {}).items()}
    with warnings.catch_warnings(action="ignore"):  # the tracer warns of every Python number
        torch.onnx.export(
            module.eval(), tuple(inputs.values()), path, input_names=list(inputs), dynamic_axes=axes, dynamo=False,
            opset_version=17,
        )  # fmt: skip


def _quantize(path: Path, inputs: Iterator[dict[str, NDArray[np.generic]]]) -> None:
    """Run the convolutions and the LSTM in 8 bits: nearly twice as fast."""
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
        # An LSTM has no kernel with fixed scales. Its own come from the one ad that it reads.
        quantization.quantize_dynamic(path, path, ["LSTM"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
