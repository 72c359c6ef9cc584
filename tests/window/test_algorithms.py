"""Algorithms 1 and 2: worked by hand, and against a literal reading of the paper's pseudocode."""

from itertools import pairwise

import numpy as np
import pytest

from jobsift.window.classifier import WEIGHT_SCALE, curves_of
from jobsift.window.curves import average, slide
from jobsift.window.growth import UNKNOWN, Seed, find_seeds, grow
from jobsift.window.phrases import confirm


def algorithm_1(tokens, length, step, prob):
    vectors = [[] for _ in tokens]
    for i in range(0, len(tokens), step):
        vector = prob(tokens[i : i + length])
        for j in range(i, min(i + length, len(tokens))):
            vectors[j].append(vector)
    return np.array([sum(found) / len(found) for found in vectors]).T


def algorithm_2(curves, left, right):
    size = curves.shape[1]
    result, types = [UNKNOWN] * size, list(range(len(curves)))
    while types:
        type = max(types, key=lambda type: max(curves[type]))
        i = peak = int(np.argmax(curves[type]))
        while i >= 0 and curves[type][i] >= left and result[i] == UNKNOWN:
            result[i] = type
            i -= 1
        i = peak + 1
        while i < size and curves[type][i] >= right and result[i] == UNKNOWN:
            result[i] = type
            i += 1
        types.remove(type)
    return result


def segment(*rows, left=0.5, right=0.5, joined=(), phrases=(), peaks=1, floor=0.0, min_length=0, bounds=None):
    """Curves are written as digits, in tenths. The result has a letter for each word's type, or a dot."""
    curves = np.array([[int(digit) / 10 for digit in row] for row in rows], np.float32)
    bounds = np.array(bounds or [0, curves.shape[1]])
    joined = np.isin(np.arange(curves.shape[1]), joined)
    types = grow(curves, bounds, find_seeds(curves, bounds, phrases, peaks, floor), left, right, joined, min_length)
    return "".join("." if type == UNKNOWN else "ABCD"[type] for type in types)


def test_the_example_of_section_4_1():
    # Windows of seven words, three apart. The paper names words 3 to 6: in two windows each, and "you" in three.
    words = ["As", "a", "member", "of", "our", "team", "you", "will", "build", "tools", "for", "our", "clients"]
    windows = slide(np.array([0, len(words)]), 7, 3)
    assert list(zip(*windows, strict=True)) == [(0, 7), (3, 10), (6, 13), (9, 13), (12, 13)]
    vectors = np.array([[0.5, 0.3, 0.1, 0.1], [0.3, 0.5, 0.1, 0.1], [0.1, 0.4, 0.1, 0.4], [0, 1, 0, 0], [0, 1, 0, 0]])
    found = average(vectors.T.astype(np.float32), windows).T
    assert found[:3] == pytest.approx(np.array([[0.5, 0.3, 0.1, 0.1]] * 3))
    assert found[3:6] == pytest.approx(np.array([[0.4, 0.4, 0.1, 0.1]] * 3))
    assert found[words.index("you")] == pytest.approx([0.3, 0.4, 0.1, 0.2])


@pytest.mark.parametrize("seed", range(40))
def test_fast_curves_equal_algorithm_1(seed):
    random = np.random.default_rng(seed)
    bounds = np.cumsum([0, *random.integers(1, 40, 4)])
    scores = random.integers(-90, 90, (4, bounds[-1]), np.int32)
    length = int(random.integers(1, 30))
    step = int(random.integers(1, length + 1))

    def prob(window):
        odds = np.exp(sum(window) / WEIGHT_SCALE)
        return odds / odds.sum()

    literal = [algorithm_1(list(scores.T[start:end]), length, step, prob) for start, end in pairwise(bounds)]
    assert curves_of(scores, bounds, length, step) == pytest.approx(np.hstack(literal), abs=1e-6)


def test_fast_growth_equals_algorithm_2():
    random = np.random.default_rng(0)
    for _ in range(500):
        bounds = np.cumsum([0, *random.integers(1, 15, 3)])
        curves = (random.integers(0, 9, (4, bounds[-1])) / 8).astype(np.float32)  # coarse, so that ties are common
        left, right = random.integers(0, 10, 2) / 8
        literal = [type for start, end in pairwise(bounds) for type in algorithm_2(curves[:, start:end], left, right)]
        found = grow(curves, bounds, find_seeds(curves, bounds), left, right, np.zeros(bounds[-1], bool))
        assert found.tolist() == literal


def test_each_side_has_its_threshold():
    assert segment("2468642", left=0.6, right=0.4) == "..AAAA."


def test_the_highest_peak_grows_first():
    assert segment("9665000", "0666680") == "AAAABB."
    assert segment("7665000", "0666680") == "ABBBBB."


def test_a_type_is_absent_if_its_peak_is_taken_or_low():
    assert segment("99990", "08000") == "AAAA."
    assert segment("99000", "00040") == "AA..."


def test_a_segment_stops_at_the_end_of_its_ad():
    assert segment("999505", bounds=[0, 2, 2, 6], left=0, right=0.6, min_length=0) == "AAA..."
    assert segment("9000", bounds=[0, 2, 4], min_length=3) == "AA.."


def test_a_bullet_list_is_taken_whole_or_not_at_all():
    assert segment("9600060", joined=[2, 3, 4]) == "AAAAAA."
    assert segment("0600069", joined=[3, 4, 5]) == ".AAAAAA"
    assert segment("9066600", joined=[2, 3, 4]) == "A......"
    assert segment("0009000", "0800000", joined=[2, 3, 4]) == ".AAAA.."


def test_a_start_phrase_replaces_the_peak_and_grows_only_to_the_right():
    assert segment("9981066200", phrases=[Seed(0, 3, 2)]) == "...AAAA..."


def test_no_segment_runs_over_a_start_phrase():
    assert segment("999999", "000666", phrases=[Seed(1, 3, 1)]) == "AAABBB"


def test_start_phrases_are_ranked_and_sifted_by_the_words_after_them():
    curves = np.repeat([[0.6, 0.1, 0.9]], 50, axis=1)
    first, second, third = phrases = [Seed(0, word, 2) for word in (0, 50, 100)]
    assert confirm(phrases, curves, np.array([0, 150]), 0.4) == [third, first]
    assert confirm(phrases, curves, np.array([0, 150]), 0.0) == [third, first, second]


def test_a_short_segment_grows_to_the_minimum_length_unless_blocked():
    assert segment("0900060", min_length=3) == ".AAA..."
    assert segment("0900060", min_length=4) == ".AAAAA."
    assert segment("0800000", "0009000", min_length=3) == ".AABBB."


def test_further_peaks_must_reach_the_floor():
    rows = "9900770660", "0099009009"
    assert segment(*rows) == "AABB......"
    assert segment(*rows, peaks=2) == "AABBAAB..."
    assert segment(*rows, peaks=None) == "AABBAABAAB"
    assert segment(*rows, peaks=None, floor=0.65) == "AABBAAB..B"
