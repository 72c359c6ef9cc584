"""Worked examples for every figure, and WindowDiff against NLTK's."""

import numpy as np
import pytest
from nltk.metrics.segmentation import windowdiff

from jobsift.ad import Ad, Fact, Section, Skill
from jobsift.errors import InputError
from jobsift.metrics import Tally, audit, score
from jobsift.metrics.borders import win_pr, window_diff, window_size

LABELS = {"C": "company", "J": "job", "R": "requirements", "O": "offer", "X": "other", "P": "perks"}
TEXT = "SQL and data analysis, Python, Java"


def sectioned(letters):
    """An ad of one word for each letter, which gives its section. A dot is in none."""
    sections = [Section(LABELS[letter], 2 * at, 2 * at + 1) for at, letter in enumerate(letters) if letter != "."]
    return Ad(text="w " * len(letters), sections=sections)


def skilled(*skills):
    spans = [Skill(start=TEXT.index(t), end=TEXT.index(t) + len(t), kind=k, optional=bool(o)) for t, k, *o in skills]
    return Ad(text=TEXT, skills=spans)


def borders(marks):
    return np.array([mark == "1" for mark in marks])


def test_sections_are_averaged_over_each_ad_and_label():
    # job: P 1, R 1/2. requirements: P 2/3, R 1. offer and company are on one side only: 0. The second ad's job: 1.
    figures = Tally([sectioned("JJJJRRRROX"), sectioned("JX")], [sectioned("JJRRRRRRXC"), sectioned("JX")]).figures()
    precision, recall = (1 + 2 / 3 + 1) / 5, (1 / 2 + 1 + 1) / 5
    assert figures["sections_p"] == pytest.approx(100 * precision)
    assert figures["sections_r"] == pytest.approx(100 * recall)
    assert figures["sections_f"] == pytest.approx(200 * precision * recall / (precision + recall))
    assert (figures["section_job_r"], figures["section_offer_f"], figures["section_company_f"]) == (75, 0, 0)


def test_borders_ignore_names_and_unlabelled_text_is_other():
    figures = Tally([sectioned("JJJPPPXX")], [sectioned("RRROOOX.")]).figures()
    assert (figures["window_diff"], figures["win_f"], figures["sections_f"]) == (0, 100, 0)
    assert "section_perks_f" in figures


def test_border_figures_of_a_near_miss():
    # Two segments of four words: k = 2. Two of six windows differ, and two of a border's three windows are shared.
    figures = Tally([sectioned("JJJJRRRR")], [sectioned("JJJRRRRR")]).figures()
    assert window_size(borders("0001000")) == 2
    assert [figures[name] for name in ("window_diff", "win_p", "win_r")] == pytest.approx([100 / 3, 200 / 3, 200 / 3])


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("00000100000", "00000100000", (1, 1)),
        ("00000100000", "00000000000", (0, 0)),
        ("00000100000", "00001000000", (0.75, 0.75)),
        ("00000100000", "10000100000", (0.5, 1)),
        ("10000100000", "00000100000", (1, 0.5)),
        ("00000000000", "00000000000", (1, 1)),
    ],
)
def test_win_pr(gold, predicted, expected):
    assert win_pr(borders(gold), borders(predicted), 3) == expected


def test_border_figures_equal_independent_implementations():
    random = np.random.default_rng(0)
    for length in random.integers(1, 60, 200):
        gold, predicted = marks = ["".join(random.choice(list("00001"), length)) for _ in range(2)]
        size = int(random.integers(1, length + 1))
        assert window_diff(*map(borders, marks), size) == pytest.approx(windowdiff(gold, predicted, size))
        if "1" in gold and "1" in predicted:  # the sums of Scaiano and Inkpen, window by window
            counts = [[side[max(i, 0) : i + size + 1].count("1") for side in marks] for i in range(-size, length)]
            hits = sum(map(min, counts))
            extra, missed = sum(max(0, c - r) for r, c in counts), sum(max(0, r - c) for r, c in counts)
            assert win_pr(*map(borders, marks), size) == pytest.approx((hits / (hits + extra), hits / (hits + missed)))


def test_skill_figures():
    gold = skilled(("SQL", "tool", True), ("data analysis", "hard"), ("Python", "tool", True), ("Java", "tool"))
    predicted = skilled(("SQL", "hard", True), ("analysis", "hard"), ("Python", "tool"))
    assert score([gold], [predicted]) == {
        "skills_strict": 57.1,
        "skills_term_p": 100,
        "skills_term_r": 60,
        "skills_term_f": 75,
        "skills_overlap": 85.7,
        "kind_accuracy": 50,
        "optional_f": 66.7,
        "tool_overlap": 50,
        "hard_overlap": 66.7,
        "soft_overlap": 0,
        "language_overlap": 0,
        "qualification_overlap": 0,
    }


@pytest.mark.parametrize(("found", "expected"), [("SQL and d", 100), ("SQL and da", 0)])
def test_a_third_of_the_predicted_span_must_be_in_the_gold_one(found, expected):
    assert score([skilled(("SQL", "tool"))], [skilled((found, "tool"))])["skills_overlap"] == expected


def test_unlabelled_parts_are_skipped_but_empty_ones_count():
    found = skilled(("SQL", "tool"))
    assert score([found, Ad(text=TEXT)], [found, found])["skills_strict"] == 100
    assert score([found, skilled()], [found, found])["skills_strict"] == 66.7
    assert score([sectioned("JJ")], [found]) == {"sections_f": 0}
    assert score([], []) == {}


def test_own_kinds():
    ad = skilled(("SQL", "knowledge"))
    ad.facts = [Fact(start=8, end=12, kind="place")]
    figures = score([ad], [skilled(("SQL", "knowledge"))])
    assert (figures["skills_strict"], figures["knowledge_overlap"], figures["place_overlap"]) == (100, 100, 0)


def test_ads_out_of_step_are_refused():
    with pytest.raises(InputError, match="one prediction for each"):
        score([Ad()], [])
    with pytest.raises(InputError, match="gold's order"):
        score([Ad(id="a")], [Ad(id="b")])


def test_the_interval_of_a_proportion_is_the_binomial_one():
    ad = skilled(("SQL", "tool"))
    estimates = Tally([ad] * 400, [ad, skilled()] * 200).estimates()
    assert estimates["skills_strict_r"] == pytest.approx((50, 45.1, 54.9), abs=0.6)
    assert estimates["skills_strict_p"] == (100, 100, 100)
    assert "soft_overlap" not in estimates


def test_audit():
    gold = [{"SQL"}] * 10 + [{"rare"}] + [set()] * 9
    predicted = [{"SQL"}] * 6 + [{"Go"}] * 12 + [{"SQL"}] * 2
    go, sql = audit(gold, predicted, top=5)
    assert (sql.name, sql.gold_ads, sql.gold_share, sql.predicted_share) == ("SQL", 10, 50, 40)
    assert (sql.precision.value, sql.recall.value, sql.share_error.value) == (75, 60, -10)
    assert sql.share_error.low < -10 < sql.share_error.high
    assert (go.name, go.precision.value, go.recall, go.share_error.value) == ("Go", 0, None, 60)
    assert audit(gold, predicted, top=1) == [go]
