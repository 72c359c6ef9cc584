import numpy as np

from jobsift.tagger.pieces import PIECE, find_pieces
from jobsift.text.tokens import tokenize


def pieces(*texts):
    tokens = tokenize(texts)
    return find_pieces(tokens.keys, tokens.gaps, np.isin(np.arange(len(tokens.keys)), tokens.bounds - 1))


def test_lines_sentences_bullets_and_ads_begin_a_piece():
    found = pieces("Tasks: use Node.js. Test ● ship\nHelp", "Next")
    assert np.bincount(found.owners).tolist() == [2, 5, 1, 2, 1, 1]


def test_a_long_sentence_is_cut_and_each_token_counts_once():
    found = pieces("word " * (2 * PIECE + 3))
    assert found.members[found.weights > 0].tolist() == list(range(2 * PIECE + 3))
    assert (found.owners[found.members] == np.arange(3)[:, None]).all()


def test_a_wall_of_bullets_gives_few_pieces_and_leaves_its_neighbours_theirs():
    sizes = np.bincount(pieces("a\nb", "•" * 1000 * PIECE, "c\nd").owners)
    assert sizes.tolist() == [1, 1, *[PIECE] * 1000, 1, 1]
