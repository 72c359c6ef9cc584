"""A sentence model on ONNX Runtime, built from the published weights of a BERT with mean pooling.

An export quantised the usual way scales each batch as a whole, so that a text's vector depends on its neighbours.
This graph scales each token by itself, and is only given batches that need no padding.
"""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from jobsift.errors import ModelError, needs_extra

with needs_extra("link", "The sentence model"):
    from huggingface_hub import hf_hub_download
    from onnx import TensorProto, helper, numpy_helper
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

Vectors = NDArray[np.float32]

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MAX_TOKENS = 128
_BATCH_TOKENS = 512
# Weights get 7 bits: with 8, the sums overflow on processors without VNNI.
_WEIGHT_RANGE = 63


class Encoder:
    """Turns texts into vectors of length 1. `source` is a folder, or a model's name on Hugging Face."""

    def __init__(self, source: str | PathLike[str] = DEFAULT_MODEL) -> None:
        try:
            config = json.loads(Path(_file(source, "config.json")).read_bytes())
            if config["model_type"] != "bert":
                raise ValueError(f"its model_type must be bert, got {config['model_type']}")
            self._tokenizer = Tokenizer.from_file(_file(source, "tokenizer.json"))
            weights = load_file(_file(source, "model.safetensors"))
            self._words = weights["embeddings.word_embeddings.weight"]
            self._positions = weights["embeddings.position_embeddings.weight"].astype(np.float32)
            self._positions += weights["embeddings.token_type_embeddings.weight"][0]
            graph = _Graph(weights, config).serialize()
        except Exception as error:  # the tokenizer raises a bare Exception
            raise ModelError(f"cannot load the sentence model {source}: {error}") from error
        self.name = hashlib.sha256(graph).hexdigest()[:12]
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, texts: Sequence[str]) -> Vectors:
        by_length = defaultdict(list)
        for row, text in enumerate(texts):
            tokens = self._tokenizer.encode(text.encode("utf-8", "replace").decode()).ids
            by_length[len(tokens)].append((row, tokens))
        vectors = np.empty((len(texts), self._words.shape[1]), np.float32)
        for length, group in by_length.items():
            size = _BATCH_TOKENS // length
            for start in range(0, len(group), size):
                rows, batch = zip(*group[start : start + size], strict=True)
                embedded = self._words[np.array(batch)] + self._positions[:length]
                vectors[list(rows)] = self._session.run(None, {"embedded": embedded})[0].mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


def _file(source: str | PathLike[str], name: str) -> str:
    return str(Path(source, name) if Path(source).is_dir() else hf_hub_download(str(source), name))


class _Graph:
    """Writes BERT's layers as ONNX nodes."""

    def __init__(self, weights: dict[str, Any], config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialize(self) -> bytes:
        states = self._normalize("embedded", "embeddings")
        for layer in range(self._config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            states = self._residual(states, self._attention(states, name), f"{name}.attention.output")
            inner = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"))
            states = self._residual(states, inner, f"{name}.output")
        shape = ["texts", "tokens", self._config["hidden_size"]]
        ends = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", states))
        graph = helper.make_graph(self._nodes, "bert", next(ends), next(ends), self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        return bytes(model.SerializeToString())

    def _node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, and return its output's name. An input is such a name or a constant."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self._constants)}"))
            names.append(value if isinstance(value, str) else self._constants[-1].name)
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _joined(self, names: Sequence[str], part: str) -> Vectors:
        return np.concatenate([self._weights[f"{name}.{part}"] for name in names], dtype=np.float32)

    def _dense(self, states: str, *names: str) -> str:
        weight = self._joined(names, "weight").T
        steps = np.abs(weight).max(axis=0) / _WEIGHT_RANGE + np.float32(1e-12)
        peak = self._node("ReduceMax", self._node("Abs", states), np.array([-1], np.int64))
        quantized = self._node("QuantizeLinear", self._node("Div", states, peak), np.float32(1 / 127), np.uint8(128))
        sums = self._node("MatMulInteger", quantized, np.rint(weight / steps).astype(np.int8), np.uint8(128))
        scaled = self._node("Mul", self._node("Cast", sums, to=TensorProto.FLOAT), steps / 127)
        return self._node("Add", self._node("Mul", scaled, peak), self._joined(names, "bias"))

    def _attention(self, states: str, layer: str) -> str:
        heads = self._config["num_attention_heads"]
        width = self._config["hidden_size"] // heads
        joined = self._dense(states, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        split = self._node("Reshape", joined, np.array([0, 0, 3, heads, width], np.int64))
        split = self._node("Transpose", split, perm=[2, 0, 3, 1, 4])
        query, key, value = (self._node("Gather", split, np.int64(part)) for part in range(3))
        scores = self._node("MatMul", query, self._node("Transpose", key, perm=[0, 1, 3, 2]))
        shares = self._node("Softmax", self._node("Mul", scores, np.float32(width**-0.5)))
        mixed = self._node("Transpose", self._node("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self._node("Reshape", mixed, np.array([0, 0, -1], np.int64))

    def _residual(self, states: str, update: str, name: str) -> str:
        return self._normalize(self._node("Add", states, self._dense(update, f"{name}.dense")), name)

    def _normalize(self, states: str, name: str) -> str:
        weight, bias = (self._joined([name], f"LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", states, weight, bias, epsilon=self._config["layer_norm_eps"])
