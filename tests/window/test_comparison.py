"""The classifiers that the benchmark implements itself."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.naive_bayes import BernoulliNB


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks" / "segmentation")
    return import_module


def test_counts_are_cut_only_where_the_class_changes(benchmark):
    telling = [[40, 0, 0], [40, 0, 0], [0, 40, 0], [0, 0, 40]]
    useless = [[20, 10, 10]] * 4
    assert benchmark("bayes_net").discretise(np.array([telling, useless])).tolist() == [[0, 0, 1, 2], [0, 0, 0, 0]]


def test_with_one_parent_the_net_is_naive_bayes(benchmark):
    types = np.arange(300) % 3
    counts = sparse.csr_array(np.random.default_rng(0).random((300, 3)) < 0.2 + 0.6 * np.eye(3)[types], dtype=float)
    expected = BernoulliNB(alpha=0.5).fit(counts, types).predict_proba(counts)
    assert benchmark("bayes_net").BayesNet().fit(counts, types).predict_proba(counts) == pytest.approx(expected)


def test_k2_finds_a_copied_feature_and_does_not_count_it_twice(benchmark):
    types = np.arange(400) % 2
    counts = np.random.default_rng(0).random((400, 2)) < 0.2 + 0.6 * types[:, None]
    plain, copied = (sparse.csr_array(counts[:, columns], dtype=float) for columns in ([0, 1], [0, 1, 0]))
    net = benchmark("bayes_net").BayesNet
    fitted = net(parents=2).fit(copied, types)
    assert fitted.second_parents.tolist() == [-1, -1, 0]
    assert fitted.predict_proba(copied) == pytest.approx(net().fit(plain, types).predict_proba(plain), abs=0.01)


def test_part_takes_the_widest_rule_first(benchmark):
    types = np.repeat([0, 1, 2], [10, 30, 20])
    counts = sparse.csr_array(np.eye(3)[types])
    part = benchmark("classifiers").Part().fit(counts, types)
    assert [type for _, _, type in part.rules] == [1, 2, 0]
    assert np.array_equal(part.predict(counts), types)


def test_dictionary_weights(benchmark):
    classifiers, counts, types = benchmark("classifiers"), sparse.csr_array([[9.0, 6, 1], [0, 0, 4]]), np.arange(2)
    assert classifiers.dictionary_weights(counts, types, 2) == pytest.approx(np.array([[0.6, 0.4, 0], [0, 0, 1]]))
    assert classifiers.lucene_weights(counts, types)[:, 2] == pytest.approx([0.25, 1])
