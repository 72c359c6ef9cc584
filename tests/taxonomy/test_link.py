import json
from importlib.util import find_spec

import numpy as np
import pytest
from typer.testing import CliRunner

from jobsift.cli import app
from jobsift.errors import InputError, ModelError

SENTENCES = ["You will maintain our kilns and know Zorp.", "Projektmanagement", "qqq www"]


@pytest.fixture
def link(esco):
    def run(*arguments, stdin=None):
        command = ["link", *map(str, arguments), "--taxonomy", str(esco)]
        result = CliRunner().invoke(app, command, input=stdin, catch_exceptions=False)
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


@pytest.fixture(scope="module")
def tiny_bert(require, tmp_path_factory):
    """A folder with a small random model, and the same model in PyTorch."""
    require(all(map(find_spec, ["onnx", "safetensors", "transformers", "torch"])), "the link and teacher extras")
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertModel

    words = dict.fromkeys(["?", "<s>", *" ".join(SENTENCES).split(), "glaze", "clay", "pots"])
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    model = BertModel(BertConfig(vocab_size=len(words), initializer_range=0.2, **sizes)).eval()
    folder = tmp_path_factory.mktemp("bert")
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder, lambda text: model(torch.tensor([tokenizer.encode(text).ids]))[0][0].mean(0).detach().numpy()


def test_a_list_of_sentences(link, tmp_path):
    (tmp_path / "in.txt").write_text("\n\n".join(SENTENCES), encoding="utf-8-sig")
    link(tmp_path / "in.txt", "-o", tmp_path / "out.jsonl", "--top", 2, "--encoder", "none")
    sentence, phrase, nonsense = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    assert (sentence["id"], sentence["text"], phrase["id"]) == ("1", SENTENCES[0], "3")
    assert {match["uri"] for match in sentence["matches"]} == {"x:kiln", "x:zorp"}
    assert sentence["matches"][0]["score"] >= sentence["matches"][1]["score"]
    assert (phrase["matches"][0]["name"], phrase["matches"][0]["score"]) == ("steering projects", 1)
    assert nonsense["matches"] == []


def test_a_bad_item_gets_an_error_and_the_rest_go_on(link):
    records = [{"id": "long", "text": "word " * 500}, {"id": "none", "text": ""}, {"id": "good", "text": "Zorp"}]
    long, none, good = link("-", "--encoder", "none", stdin="\n".join(map(json.dumps, records)))
    assert "limit is 2,000" in long["error"]
    assert "no text" in none["error"]
    assert (good["id"], good["matches"][0]["uri"]) == ("good", "x:zorp")


def test_titles_from_a_table(link, tmp_path):
    (tmp_path / "in.csv").write_text("id,title\na,Töpferin (m/w/d)\n", encoding="utf-8")
    (record,) = link(tmp_path / "in.csv", "--titles", "--top", 1)
    assert record["matches"] == [
        {"uri": "x:potter", "name": "studio potter", "score": pytest.approx(0.96, 0.05), "isco": "7314"}
    ]


def test_the_input_is_never_overwritten(link, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Zorp"}')
    with pytest.raises(InputError):
        link(tmp_path / "in.jsonl", "-o", tmp_path / "in.jsonl", "--encoder", "none")
    assert (tmp_path / "in.jsonl").read_text() == '{"text": "Zorp"}'


def test_the_graph_gives_pytorchs_vectors_whatever_the_batch(tiny_bert):
    from jobsift.meaning.taxonomy.encoder import Encoder

    folder, reference = tiny_bert
    encoder, texts = Encoder(folder), [*SENTENCES, "glaze pots", "clay pots"]
    for text, vector in zip(texts, encoder(texts), strict=True):
        assert np.array_equal(vector, encoder([text])[0])
        assert vector @ reference(text) / np.linalg.norm(reference(text)) > 0.995


def test_linking_with_a_sentence_model(link, tiny_bert, cache, tmp_path):
    first, again = (link("-", "--encoder", tiny_bert[0], stdin="we glaze clay pots daily") for _ in range(2))
    assert first == again
    assert first[0]["matches"][0]["uri"] == "x:glaze"
    assert len(list(cache.glob("vectors-*"))) == 1
    with pytest.raises(ModelError, match="cannot load"):
        link("-", "--encoder", tmp_path, stdin="Zorp")
