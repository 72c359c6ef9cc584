import pytest

from jobsift.text.tokens import GLUED, LINE, PARAGRAPH, SPACED, tokenize


def words(text):
    tokens = tokenize([text])
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++ and 40h/week.", ["C", "+", "+", "and", "40", "h", "/", "week", "."]),
        ("skillsAbility", ["skills", "Ability"]),
        ("SQLExperience APIs", ["SQL", "Experience", "APIs"]),
        ("Bu\u0308ro cafe\u0301\r\nx", ["Bu\u0308ro", "cafe\u0301", "x"]),
        ("Lohn\u00adbuch\u00adhaltung", ["Lohn\u00adbuch\u00adhaltung"]),
        ("a\x00b\ud800", ["a", "b", "\ud800"]),
        ("\u0301 \r\n", []),
        ("", []),
    ],
)
def test_splits(text, expected):
    assert words(text) == expected


def test_gaps_treat_every_line_ending_alike():
    for ending in "\n", "\r\n", "\r":
        gaps = tokenize([f"a b,{ending}c{ending} {ending}d"]).gaps
        assert gaps.tolist() == [PARAGRAPH, SPACED, GLUED, LINE, PARAGRAPH]


def test_keys_ignore_how_a_word_is_encoded_and_where_it_stands():
    tokens = tokenize(["Büro", "", "x Bu\u0308ro Bü\u00adro büro"])
    first, _, decomposed, hyphenated, lower = tokens.keys
    assert first == decomposed == hyphenated != lower
    assert tokens.bounds.tolist() == [0, 1, 1, 5]


def test_a_text_that_ends_in_a_carriage_return_does_not_touch_the_next():
    together, alone = tokenize(["a\r", "\u0301b"]), tokenize(["\u0301b"])
    assert (together.starts[1], together.gaps[1]) == (alone.starts[0], alone.gaps[0])
