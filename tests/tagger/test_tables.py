import numpy as np

from jobsift.training.tagger.tables import Table


def features(*hashes):
    return np.array(hashes, np.uint32)


def test_only_the_commonest_features_of_several_ads_get_a_row():
    table = Table.empty(4)
    table.add(features(0, 10, 20, 30, 40), np.array([99, 5, 1, 2, 9]), most=2)
    assert table.rows(features(40, 0, 10, 20, 30, 50)).tolist() == [2, 0, 1, 0, 0, 0]
    assert table.counts.tolist() == [0, 5, 9]


def test_new_features_leave_the_old_ones_their_vectors():
    table = Table.empty(1)
    table.add(features(20), np.array([2]), most=9)
    table.vectors[1] = 7
    table.add(features(10, 20, 25, 30), np.array([2, 1, 1, 2]), most=9)
    assert table.vectors[table.rows(features(10, 20, 25, 30)), 0].tolist() == [0, 7, 0, 0]
