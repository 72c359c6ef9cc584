"""The slow encoder: a tuned transformer, which reads a long ad in overlapping windows."""

import multiprocessing
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from jobsift.errors import ModelError, needs_extra
from jobsift.labeller import Batch
from jobsift.tagger.features import layouts
from jobsift.tagger.session import open_network
from jobsift.text.tokens import Indices

with needs_extra("transformer", "A teacher model"):
    from tokenizers import Tokenizer

NETWORK_FILE, TOKENIZER_FILE = "transformer.onnx", "tokenizer.json"
# What stands for each kind of gap. Most tokenizers drop line breaks, and sections depend on them.
_GAPS = ("", " ", " ¶ ", " ¶ ")


class Window(NamedTuple):
    """A stretch of an ad that fits the transformer. Pieces are its tokenizer's units, tokens are jobsift's."""

    tokens: slice
    own: slice  # those of its tokens that have more context here than in any other window
    pieces: Indices
    places: Indices  # for each token, its first piece
    layout: Indices  # for each token; it also tells apart tokens that share a piece

    def inputs(self) -> dict[str, Indices]:
        """What the network takes."""
        return {"pieces": self.pieces[None], "places": self.places[None], "layout": self.layout[None]}


class Splitter:
    """Cuts ads into windows, as long as the tokenizer's truncation allows."""

    def __init__(self, definition: str) -> None:
        self._tokenizer = Tokenizer.from_str(definition)
        length = (self._tokenizer.truncation or {})["max_length"]
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # so that "[SEP]" in an ad stays text
        sample = self._tokenizer.encode("a")
        opening = sample.special_tokens_mask.index(0)
        closing = len(sample) - sample.special_tokens_mask[::-1].index(0)
        self._opening, self._closing = sample.ids[:opening], sample.ids[closing:]
        self._size = length - len(self._opening) - len(self._closing)

    def __call__(self, text: str, starts: Indices, ends: Indices, gaps: NDArray[np.uint8]) -> Iterator[Window]:
        """The windows over one ad with at least one token. Their `own` tokens follow each other without a gap."""
        words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        spaced = [_GAPS[gap] + word for gap, word in zip(gaps.tolist(), words, strict=True)]
        positions = np.cumsum([len(word) for word in spaced]) - (ends - starts)
        encoding = self._tokenizer.encode("".join(spaced).encode(errors="replace").decode(), add_special_tokens=False)
        pieces = encoding.ids or [0]
        places = np.searchsorted([end for _, end in encoding.offsets], positions, "right").clip(max=len(pieces) - 1)
        layout = layouts(gaps, np.arange(len(gaps)) == len(gaps) - 1).astype(np.int64)

        rest = max(len(pieces) - self._size, 0)
        stride = self._size * 2 // 3
        firsts = np.linspace(0, rest, 1 - -rest // stride).round().astype(np.int64)
        borders = np.searchsorted(places, [0, *(firsts[:-1] + firsts[1:] + self._size) // 2, len(pieces)]).tolist()
        for index, first in enumerate(firsts.tolist()):
            low, high = np.searchsorted(places, (first, first + self._size)).tolist()
            if low < high:
                yield Window(
                    slice(low, high),
                    slice(borders[index] - low, borders[index + 1] - low),
                    np.array([*self._opening, *pieces[first : first + self._size], *self._closing], np.int64),
                    places[low:high] - first + len(self._opening),
                    layout[low:high],
                )


class TransformerEncoder:
    def __init__(self, folder: Path) -> None:
        try:
            self._split = Splitter((folder / TOKENIZER_FILE).read_text(encoding="utf-8"))
        except Exception as error:  # tokenizers raises no narrower class
            raise ModelError(f"{folder / TOKENIZER_FILE} cannot be loaded: {error}") from error
        # A worker has one core to itself, and a lone process has them all.
        self._network = open_network(folder / NETWORK_FILE, threads=1 if multiprocessing.parent_process() else 0)
        if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
            self._network.set_providers(["CUDAExecutionProvider", "CPUExecutionProvider"])

    def scores(self, batch: Batch) -> NDArray[np.float32]:
        tokens, rows = batch.tokens, []
        for index, text in enumerate(batch.texts):
            ad = tokens.of(index)
            if ad.start < ad.stop:
                for window in self._split(text, tokens.starts[ad], tokens.ends[ad], tokens.gaps[ad]):
                    rows.append(self._network.run(None, window.inputs())[0][0, window.own])
        return np.concatenate(rows)
