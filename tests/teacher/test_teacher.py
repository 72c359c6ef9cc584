"""The whole way with a tiny encoder that is built here: tune, export, analyse without torch, distil."""

import json
import random
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from jobsift import Analyzer
from jobsift.ad import Ad, Fact, Section, Skill
from jobsift.cli import app
from jobsift.errors import InputError, ModelError
from jobsift.files import Writer
from jobsift.metrics import score
from jobsift.text.tokens import tokenize

TOOLS = ["Python", "Excel", "Power BI", "Kubernetes"]
PLANTS = ["ferns", "orchids", "fruit trees"]
BENEFITS = ["free lunch", "a pension", "childcare"]
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
WINDOW = 48


def invent(dice, lines=4):
    """An ad with an own kind, `plant`. The sections share no word, so that a tiny network can learn them."""
    text, sections, skills, facts = "", [], [], []
    for _ in range(lines):
        label, opening, kind, phrases = dice.choice(
            [
                ("requirements", "You know ", "tool", TOOLS),
                ("job", "Please water the ", "plant", PLANTS),
                ("offer", "We offer ", "benefit", BENEFITS),
            ]
        )
        start, text = len(text), text + opening
        span = {"start": len(text), "end": len(text := text + dice.choice(phrases)), "kind": kind}
        facts.append(Fact(**span)) if kind == "benefit" else skills.append(Skill(**span))
        text += ".\n"
        sections.append(Section(label, start, len(text) - 1))
    return Ad(text=text, language="en", sections=sections, skills=skills, facts=facts)


def invent_many(count, seed, lines=4):
    dice = random.Random(seed)
    return [invent(dice, lines) for _ in range(count)]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


@pytest.fixture(scope="module")
def encoder(require, tmp_path_factory):
    require(find_spec("transformers"), "transformers")
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    words = {word for ad in invent_many(50, 0) for word in ad.text.replace(".", " ").split()} - {"Kubernetes"}
    vocabulary = [*SPECIAL, *sorted(words), "Kube", "##rnet", "##es", ".", "¶"]
    tokenizer = Tokenizer(models.WordPiece({word: number for number, word in enumerate(vocabulary)}, unk_token="[UNK]"))
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    sizes = {"hidden_size": 48, "intermediate_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2}
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    model = BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=WINDOW + 2, **sizes))
    torch.nn.init.normal_(model.get_input_embeddings().weight, std=0.2)  # as if pretrained: words stand apart
    model.save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def split(encoder):
    from jobsift.tagger.transformer import Splitter
    from jobsift.training.teacher.network import load_encoder

    splitter = Splitter(load_encoder(str(encoder))[1])

    def windows(text):
        tokens = tokenize([text])
        return list(splitter(text, tokens.starts, tokens.ends, tokens.gaps))

    return windows


@pytest.fixture(scope="module")
def teacher(encoder, tmp_path_factory):
    """Tuned on ads of which none is labelled in full."""
    folder = tmp_path_factory.mktemp("teacher")
    ads = invent_many(60, 1, lines=6)
    for ad in ads[::2]:
        ad.sections = None
    for ad in ads[1::2]:
        ad.skills = ad.facts = None
    Writer(folder / "ads.jsonl").write(ads)
    options = ["--encoder", encoder, "--passes", 12, "--rate", 0.0015]
    assert "skills_strict" in run("train-teacher", folder / "ads.jsonl", "-o", folder / "model", *options)
    return folder / "model"


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.lists(
        st.sampled_from(["Kubernetes ", "you", "\r\n", "🚀", "\ud83d", "\ufffd", "[SEP]", "7", "." * 70]), max_size=90
    )
)
def test_windows_fit_the_encoder_and_own_each_token_once(split, parts):
    text = "".join(["\ufffd", *parts])  # the tokenizer drops this character
    windows, tokens = split(text), np.arange(len(tokenize([text]).keys))
    assert np.concatenate([tokens[window.tokens][window.own] for window in windows]).tolist() == tokens.tolist()
    for window in windows:
        assert len(window.pieces) <= WINDOW
        assert np.flatnonzero(window.pieces == SPECIAL.index("[SEP]")).tolist() == [len(window.pieces) - 1]
        assert 0 < window.places.min() <= window.places.max() < len(window.pieces) - 1


def test_each_token_points_to_its_first_piece_and_has_context(encoder, split):
    vocabulary = json.loads((encoder / "tokenizer.json").read_bytes())["model"]["vocab"]
    windows = split("🚀 You know Kubernetes.\r\n" * 40)
    found = np.concatenate([window.pieces[window.places[window.own]] for window in windows])
    assert found.tolist() == [vocabulary[piece] for piece in ("[UNK]", "You", "know", "Kube", ".")] * 40
    assert min(window.places[window.own][0] for window in windows[1:]) > WINDOW // 8


def test_it_learns_partly_labelled_ads_and_own_kinds_and_reads_long_ads(teacher):
    gold = invent_many(3, 2, lines=40)
    found = list(Analyzer(teacher).pipe(gold))
    figures = score(gold, found)
    assert min(figures[name] for name in ("sections_f", "skills_strict", "plant_overlap", "benefit_overlap")) > 90
    assert found == [Analyzer(teacher)(ad) for ad in gold]


def test_it_labels_a_corpus_without_torch(teacher, tmp_path):
    Writer(tmp_path / "ads.jsonl").write([Ad(text="Please water the orchids."), Ad(text="\u200b")])
    code = "import sys; sys.modules.update(torch=None, transformers=None); from jobsift.cli import main; main()"
    command = ["analyze", tmp_path / "ads.jsonl", "--model", teacher, "--language", "en"]
    output = subprocess.run([sys.executable, "-c", code, *command], capture_output=True, check=True).stdout
    record, invisible = map(json.loads, output.splitlines())
    assert record["model"].startswith("teacher-")
    assert [(skill["text"], skill["kind"]) for skill in record["skills"]] == [("orchids", "plant")]
    assert not invisible["skills"]


def test_the_fast_tagger_learns_from_its_probabilities_alone(teacher, tmp_path):
    Writer(tmp_path / "ads.jsonl").write([Ad(text=ad.text) for ad in invent_many(60, 3)])
    run("train", tmp_path / "ads.jsonl", "--teacher", teacher, "-o", tmp_path / "fast", "--width", 32, "--passes", 60)
    gold = invent_many(10, 4)
    figures = score(gold, list(Analyzer(tmp_path / "fast").pipe(gold)))
    assert min(figures["sections_f"], figures["plant_overlap"]) > 80


@pytest.mark.parametrize("name", ["tokenizer.json", "transformer.onnx"])
def test_a_damaged_folder_gets_a_message(teacher, tmp_path, name):
    damaged = shutil.copytree(teacher, tmp_path / "model")
    (damaged / name).write_bytes(b"{")
    with pytest.raises(ModelError, match=name):
        Analyzer(damaged)


@pytest.mark.parametrize("architecture", ["xlm-roberta", "distilbert"])
def test_other_architectures_export_too(encoder, tmp_path, architecture):
    from transformers import AutoConfig, AutoModel

    from jobsift.training.teacher.train import train_teacher

    other = shutil.copytree(encoder, tmp_path / "encoder")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(architecture, vocab_size=50, max_position_embeddings=40, pad_token_id=1, **sizes)
    AutoModel.from_config(config).save_pretrained(other)
    train_teacher(invent_many(2, 6), tmp_path / "model", encoder=str(other), passes=1, rate=1e-4)
    (ad,) = invent_many(1, 7, lines=30)
    assert Analyzer(tmp_path / "model")(ad.text).sections[-1].end == ad.sections[-1].end


def test_a_padded_batch_as_on_a_gpu_gives_the_gradient_of_single_windows(encoder):
    import torch

    from jobsift.tagger.transformer import Splitter
    from jobsift.training.tagger.labels import describe
    from jobsift.training.teacher import fit, network

    ads = invent_many(1, 8, lines=3) + invent_many(2, 9, lines=9)
    heads = describe(ads, "teacher", "transformer").heads
    pretrained, tokenizer = network.load_encoder(str(encoder))
    model = network.Teacher(pretrained, len(heads.names)).eval()
    examples = [each for ad in ads for each in fit._examples(ad, Splitter(tokenizer), heads, np.random.default_rng(0))]
    gradients = []
    for groups in [examples], [[example] for example in examples]:
        model.zero_grad()
        fit._backward(model, groups, heads, torch.device("cpu"))
        gradients.append(model.encoder.embeddings.position_embeddings.weight.grad)
    assert gradients[0].abs().max() > 1e-3
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=0.01)


def test_faults_show_before_the_tuning_and_leave_nothing_behind(encoder, tmp_path, monkeypatch):
    from jobsift.training.teacher import train

    def tune(ads, output=tmp_path / "model", encoder=encoder):
        train.train_teacher(ads, output, encoder=str(encoder), passes=1, rate=0.1)

    monkeypatch.setattr(train, "fit", lambda *arguments, **options: pytest.fail("the tuning began"))
    ads = invent_many(2, 5)
    with pytest.raises(InputError, match="nothing to learn"):
        tune([Ad(text="No labels")])
    with pytest.raises(InputError, match="new folder"):
        tune(ads, output=encoder)
    with pytest.raises(ModelError, match="cannot be loaded"):
        tune(ads, encoder=tmp_path)
    # A length that tracing freezes, as some architectures have it.
    forward = train.Teacher.forward
    monkeypatch.setattr(train.Teacher, "forward", lambda *inputs: forward(*inputs) * int(inputs[1].shape[1]))
    with pytest.raises(ModelError, match="cannot be exported"):
        tune(ads)
    assert not list(tmp_path.iterdir())
