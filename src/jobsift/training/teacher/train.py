"""From labelled ads and a pretrained encoder to a teacher's folder."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from jobsift.ad import Ad
from jobsift.errors import ModelError
from jobsift.tagger.session import open_network
from jobsift.tagger.transformer import NETWORK_FILE, TOKENIZER_FILE, Splitter
from jobsift.text.tokens import Indices, tokenize
from jobsift.training.tagger.export import write_onnx
from jobsift.training.tagger.folder import model_folder
from jobsift.training.tagger.labels import describe, is_labelled
from jobsift.training.teacher.fit import best_device, fit
from jobsift.training.teacher.network import Teacher, load_encoder


def train_teacher(
    ads: Sequence[Ad],
    output: Path,
    *,
    encoder: str,
    passes: int,
    rate: float,
    seed: int = 0,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """`encoder` is a folder or a name on the Hugging Face hub. Ads without any label are skipped."""
    torch.manual_seed(seed)
    ads = [ad for ad in ads if is_labelled(ad)]
    card = describe(ads, "teacher", "transformer")
    with model_folder(output) as folder:
        pretrained, tokenizer = load_encoder(encoder)
        teacher, split = Teacher(pretrained, len(card.heads.names)), Splitter(tokenizer)
        _try_export(teacher, split, folder)
        report(f"Tuning {encoder} on the device {best_device()}.")
        fit(
            teacher, split, ads, card.heads, passes=passes, rate=rate, random=np.random.default_rng(seed), report=report
        )
        _export(teacher, split, folder / NETWORK_FILE)
        (folder / TOKENIZER_FILE).write_text(tokenizer, encoding="utf-8")
        digest = hashlib.sha256()
        for weights in teacher.parameters():
            digest.update(weights.detach().contiguous().numpy().data)
        card.name += f"-{digest.hexdigest()[:8]}"
        card.save(folder)


def _export(teacher: Teacher, split: Splitter, path: Path) -> None:
    inputs = {name: torch.from_numpy(array) for name, array in _inputs(split, "A short text, to trace.").items()}
    write_onnx(teacher, inputs, path, varying={"pieces": "pieces", "places": "tokens", "layout": "tokens"})


def _try_export(teacher: Teacher, split: Splitter, folder: Path) -> None:
    """Not every architecture survives tracing. Find that out now, and not after hours of tuning."""
    inputs = _inputs(split, "Another text,\nof another length. " * 100)
    with TemporaryDirectory(dir=folder) as scratch:
        try:
            with torch.no_grad():
                wanted = teacher.eval()(*map(torch.from_numpy, inputs.values()))
            _export(teacher, split, Path(scratch, NETWORK_FILE))
            got = open_network(Path(scratch, NETWORK_FILE)).run(None, inputs)[0]
            np.testing.assert_allclose(got, wanted.numpy(), atol=1e-3)
        except Exception as error:  # whatever the encoder's code, the tracer or ONNX Runtime raises
            raise ModelError(f"this encoder cannot be exported to ONNX, so choose another: {error}") from error


def _inputs(split: Splitter, text: str) -> dict[str, Indices]:
    tokens = tokenize([text])
    return next(split(text, tokens.starts, tokens.ends, tokens.gaps)).inputs()
