import numpy as np

from jobsift.tagger.decode import find_sections, find_spans
from jobsift.tagger.heads import Heads
from jobsift.text.tokens import tokenize

HEADS = Heads(["job", "offer"], ["tool"], ["benefit"])


def scores_for(tokens, *spans):
    """Scores that are sure of nothing but these (first, last, logit) skills."""
    scores = np.zeros((len(tokens.keys), len(HEADS.names)), np.float32)
    scores[:, HEADS.binary] = -9
    for first, last, logit in spans:
        scores[first, HEADS.first.start] = scores[last, HEADS.last.start] = logit
        scores[first : last + 1, HEADS.inside.start] = logit
        scores[first, HEADS.length_columns[last - first]] = 20
    return scores


def found(scores, tokens):
    spans = find_spans(scores, tokens, HEADS, 0.33)
    return list(zip(spans.first.tolist(), spans.last.tolist(), strict=True))


def test_of_two_overlapping_spans_the_likelier_stays():
    tokens = tokenize(["run data pipelines daily"])
    assert found(scores_for(tokens, (0, 2, 0.5), (1, 2, 3), (3, 3, 2)), tokens) == [(1, 2), (3, 3)]


def test_a_span_that_lost_takes_no_other_with_it():
    tokens = tokenize(["run big data pipelines daily"])
    assert found(scores_for(tokens, (0, 3, 1), (1, 1, 3), (2, 3, 2), (3, 4, 0.5)), tokens) == [(1, 1), (2, 3)]


def test_a_span_holds_a_word_and_stays_in_its_ad():
    tokens = tokenize(["- - Python", "more words"])
    assert found(scores_for(tokens, (0, 1, 5), (2, 4, 5)), tokens) == [(2, 2)]


def test_a_sentence_takes_one_label_and_is_never_cut_inside_a_span():
    tokens = tokenize(["a b c d e f", "g"])
    scores = scores_for(tokens, (1, 2, 5))
    scores[[2, 4], HEADS.sentence] = 5
    scores[:, 1] = [-3, -3, 1, 1, 2, 2, 2]
    first, labels = find_sections(scores, tokens, HEADS, find_spans(scores, tokens, HEADS, 0.33))
    assert (first.tolist(), labels.tolist()) == ([0, 4, 6], [0, 1, 1])
