"""The bundled model, training, and model folders."""

import json
import random
import shutil
import unicodedata
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from typer.testing import CliRunner

from jobsift import Analyzer
from jobsift.ad import Ad, Section
from jobsift.cli import app
from jobsift.errors import InputError, ModelError
from jobsift.labeller import Batch, Curves
from jobsift.metrics import Tally, score
from jobsift.training.window import save_window, train_window
from jobsift.training.window.gold import GoldWords
from jobsift.window import load_window
from jobsift.window.figure import draw_curves
from jobsift.window.model import BUNDLED

SVG = "{http://www.w3.org/2000/svg}"
PARTS = {
    "en": {
        "company": "About us\nFounded in 1950, we are a leading family company with 400 employees and customers in "
        "twelve countries. Our mission is to make the best bread in the world.",
        "job": "Your responsibilities\n- Plan and manage the daily production\n- Coordinate deliveries with suppliers\n"
        "- Prepare reports and monitor the budget",
        "requirements": "Your qualifications\n- A degree in food technology\n- At least three years of experience\n"
        "- Excellent communication skills and fluent English",
        "offer": "What we offer\n- A competitive salary and an annual bonus\n- 30 days of paid holiday\n"
        "- Health insurance and a generous pension",
        "other": "To apply, please send your application by email. We are an equal opportunity employer.",
    },
    "de": {
        "company": "Über uns\nWir sind ein führendes Familienunternehmen mit über 400 Mitarbeitenden an zwölf "
        "Standorten. Seit 1950 steht unser Unternehmen weltweit für Qualität.",
        "job": "Ihre Aufgaben\n- Planung und Steuerung der Produktion\n- Koordination der Lieferanten\n"
        "- Erstellung von Berichten und Überwachung des Budgets",
        "requirements": "Ihr Profil\n- Abgeschlossenes Studium der Lebensmitteltechnik\n- Mehrjährige Berufserfahrung\n"
        "- Sehr gute Deutschkenntnisse und Teamfähigkeit",
        "offer": "Wir bieten\n- Attraktive Vergütung und 30 Tage Urlaub\n- Flexible Arbeitszeiten\n"
        "- Betriebliche Altersvorsorge und ein Jobticket",
        "other": "Wir freuen uns auf Ihre Bewerbung! Bitte senden Sie Ihre Unterlagen per E-Mail.",
    },
}
SWEDISH = {
    "job": ("Dina arbetsuppgifter", "du planerar och leder arbetet samt ansvarar för leveranser rapporter"),
    "perks": ("Vi erbjuder", "bra lön friskvårdsbidrag semester pension flexibla tider och trevliga kollegor"),
}


def labelled(parts, language, **fields):
    text = "\n\n".join(parts.values())
    sections = [Section(label, text.index(part), text.index(part) + len(part)) for label, part in parts.items()]
    return Ad(language=language, text=text, sections=sections, **fields)


def swedish_ads(count, seed=0, language="sv"):
    """With a label of the user's own, in either order."""
    draw = random.Random(seed)
    ads = []
    for _ in range(count):
        parts = {
            label: "\n".join([heading, *(" ".join(draw.sample(words.split(), 6)) for _ in range(4))])
            for label, (heading, words) in draw.sample(sorted(SWEDISH.items()), 2)
        }
        ads.append(labelled(parts, language))
    return ads


def write(path, ads):
    path.write_text("".join(json.dumps(ad.to_dict()) + "\n" for ad in ads), encoding="utf-8")
    return str(path)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def bundled():
    return load_window("window")


@pytest.mark.parametrize("language", PARTS)
@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (3, 2, 1, 0, 4)])
def test_the_bundled_model_finds_clear_sections(language, order):
    gold = labelled(dict(list(PARTS[language].items())[place] for place in order), language)
    ad = Analyzer(sections="window")(gold.text)
    assert [section.label for section in ad.sections] == [section.label for section in gold.sections]
    assert ad.section_text("requirements") == PARTS[language]["requirements"]
    assert score([gold], [ad])["sections_f"] > 90
    assert "+window-" in ad.model


def test_text_without_punctuation_is_still_cut(bundled):
    text = " ".join(word for part in PARTS["en"].values() for word in part.lower().split() if word.isalpha())
    [found] = bundled.label(Batch([Ad(language="en", text=text)]))
    assert {"company", "requirements", "offer"} <= {section.label for section in found.sections}


def test_the_unicode_form_changes_nothing(bundled):
    text = labelled(PARTS["de"], "de").text
    ads = [Ad(language="de", text=unicodedata.normalize(form, text)) for form in ("NFC", "NFD")]
    composed, decomposed = bundled.label(Batch(ads, wants_curves=True))
    assert np.array_equal(composed.curves.probabilities, decomposed.curves.probabilities)


def test_any_text_is_covered_and_labelled_as_if_it_were_alone(bundled):
    draw = random.Random(0)
    pieces = [
        *" ".join(PARTS["en"].values()).split(),
        *["\n", "\n- ", ". ", "•", "\r\n", "\ud83d", "é\u0301", "1."] * 5,
    ]
    texts = ["?", "...", "a", *(" ".join(draw.choices(pieces, k=draw.randrange(1, 90))) + "!" for _ in range(60))]
    ads = [Ad(language=draw.choice(["de", "en"]), text=text, meta={"company": "Our"}) for text in texts]
    for ad, together in zip(ads, bundled.label(Batch(ads, wants_curves=True)), strict=True):
        [alone] = bundled.label(Batch([ad], wants_curves=True))
        assert alone.sections == together.sections
        assert np.array_equal(alone.curves.probabilities, together.curves.probabilities)
        covered = "".join(ad.text[section.start : section.end] for section in alone.sections)
        assert "".join(covered.split()) == "".join(ad.text.split())


def test_training_in_another_language_with_own_labels(tmp_path):
    result = run("train-window", write(tmp_path / "ads.jsonl", swedish_ads(20)), "-o", tmp_path / "model")
    assert "sv: 20 ads" in result.stdout
    model, unseen = load_window(tmp_path / "model"), swedish_ads(10, seed=1)
    assert model.languages == {"sv"}
    assert model.segmenters["sv"].phrases.keys() == {"din arbetsuppgift", "vi erbjud"}
    assert score(unseen, list(Analyzer(sections=tmp_path / "model", language="sv").pipe(unseen)))["sections_f"] == 100


def test_the_same_ads_give_the_same_model_and_others_another_name(tmp_path):
    for folder, seed in ("a", 0), ("b", 0), ("c", 1):
        save_window(train_window(swedish_ads(8, seed, None), swedish_ads(4, 2), language="sv"), tmp_path / folder)
    first, again, other = (load_window(tmp_path / folder).name for folder in "abc")
    assert first == again != other


def test_the_search_scores_as_evaluate_does():
    ads = [labelled(PARTS["en"], "en"), labelled(dict(list(PARTS["en"].items())[1:3]), "en")]
    gold = GoldWords(ads, "en", list(PARTS["en"]))
    types = np.roll(gold.types, 9).astype(np.uint8)
    found = [Ad(sections=sections) for sections in gold.words.sections(types, gold.labels)]
    assert 20 < gold.sections_f(types) == pytest.approx(Tally(ads, found).figures()["sections_f"])


@pytest.mark.parametrize(
    ("ads", "message"),
    [
        ([Ad(text="no labels")], "no training ad has both text and sections"),
        (swedish_ads(3), "5 or more ads"),
        (swedish_ads(6, language=None), "states no language"),
        (swedish_ads(6, language="zh"), "Snowball"),
        ([labelled({"job": "bake bread"}, "en")] * 6, "two or more section labels"),
    ],
)
def test_training_names_what_is_wrong(ads, message):
    with pytest.raises(InputError, match=message):
        train_window(ads)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("window.json", lambda _: b'{"format": 2}', "has format 2"),
        ("window.json", lambda content: content[:100], "damaged"),
        ("window.json", lambda content: content.replace(b'"stems": [', b'"stems": ["extra", '), "do not fit"),
        ("window.json", lambda content: content.replace(b'"step": ', b'"step": 99'), "step must be at most"),
        ("window.npz", lambda content: content[:5000], "damaged"),
        ("window.npz", lambda _: b"", "damaged"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, name, change, message):
    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(change((tmp_path / name).read_bytes()))
    with pytest.raises(ModelError, match=message):
        load_window(tmp_path)


def test_an_unknown_method_is_refused():
    with pytest.raises(ModelError, match="got 'windows'"):
        load_window("windows")


@pytest.mark.parametrize("method", [(), ("--sections", "window")])
def test_plot_draws_the_chosen_ad_with_its_gold(tmp_path, method):
    ads = write(tmp_path / "ads.jsonl", [labelled(PARTS[code], code, id=code) for code in ("de", "en")])
    run("plot", ads, "--ad", "en", "-o", tmp_path / "ad.svg", *method)
    figure = ET.parse(tmp_path / "ad.svg")
    assert {line[0].text for line in figure.iter(f"{SVG}polyline")} == set(PARTS["en"])
    assert {"found", "gold"} <= {text.text for text in figure.iter(f"{SVG}text")}
    assert list(figure.iter(f"{SVG}rect"))[-2][0].text.startswith("offer: What we offer")
    with pytest.raises(InputError, match="no ad with the id 'fr'"):
        run("plot", ads, "--ad", "fr")


def test_plot_takes_a_plain_ad(tmp_path):
    (tmp_path / "ad.txt").write_text("\n\n".join(PARTS["de"].values()), encoding="utf-8")
    texts = {text.text for text in ET.fromstring(run("plot", tmp_path / "ad.txt").stdout).iter(f"{SVG}text")}
    assert "found" in texts
    assert "gold" not in texts


def test_the_figure_places_points_and_keeps_text_as_text():
    label = '<script>"&\x01'
    ad = labelled({label: "</title><script>\ud800".ljust(100, "x")}, "en")
    curves = Curves([label], np.array([0, 50]), np.array([[0.0], [1.0]], np.float32))
    figure = ET.fromstring(draw_curves(ad, curves).encode())
    assert not list(figure.iter(f"{SVG}script"))
    points = next(figure.iter(f"{SVG}polyline")).get("points").split()
    (left, low), (middle, high) = (map(float, point.split(",")) for point in points)
    band = next(figure.iter(f"{SVG}rect"))
    assert (left, low - high) == (float(band.get("x")), 200)
    assert middle == pytest.approx(left + float(band.get("width")) / 2, abs=1)


def test_an_ad_without_words_can_be_drawn(bundled):
    ad = Ad(language="en", text="?!")
    [found] = bundled.label(Batch([ad], wants_curves=True))
    assert [line.get("points") for line in ET.fromstring(draw_curves(ad, found.curves)).iter(f"{SVG}polyline")] == [
        ""
    ] * 5
