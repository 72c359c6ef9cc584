"""The dictionary models of section 3.1 and the classifiers of section 3.2."""

import numpy as np
from bayes_net import BayesNet
from features import by_type, most_frequent
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC, NuSVC
from sklearn.tree import DecisionTreeClassifier


def dictionary_weights(counts: sparse.csr_array, types: np.ndarray, size: int | None) -> np.ndarray:
    """Each type's most frequent features, with weights that sum to 1. A segment's score is the sum of its weights."""
    totals = by_type(counts, types)
    totals *= most_frequent(totals, size)
    return totals / totals.sum(axis=1, keepdims=True)


def lucene_weights(counts: sparse.csr_array, types: np.ndarray) -> np.ndarray:
    """Lucene's classic score for a query of one word: sqrt(tf) * idf / sqrt(length).

    Each type has an index of its own with one document, so the idf is one constant and is left out.
    """
    totals = by_type(counts, types)
    return np.sqrt(totals / totals.sum(axis=1, keepdims=True))


def pruned_tree() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, ccp_alpha=0.01, random_state=0)


class Part:
    """Frank and Witten's rule list: grow a pruned tree, keep its largest leaf as a rule, and repeat on the rest."""

    def fit(self, counts: sparse.csr_array, types: np.ndarray) -> "Part":
        self.rules = []
        while len(types):
            tree = pruned_tree()
            # Pruning weighs a leaf by its share of the rows, so keep its price in rows as these get fewer.
            first_size = self.rules[0][0].tree_.n_node_samples[0] if self.rules else len(types)
            tree.ccp_alpha *= first_size / len(types)
            leaves = tree.fit(counts, types).apply(counts)
            largest = np.bincount(leaves).argmax()
            self.rules.append((tree, largest, np.bincount(types[leaves == largest]).argmax()))
            counts, types = counts[leaves != largest], types[leaves != largest]
        return self

    def predict(self, counts: sparse.csr_array) -> np.ndarray:
        types = np.zeros(counts.shape[0], np.int64)
        for tree, leaf, type in reversed(self.rules):  # the last rule covers everything, and earlier ones overrule it
            types[tree.apply(counts) == leaf] = type
        return types


def _on_unit_vectors(classifier: object) -> Pipeline:
    """On raw counts, a distance would mostly measure how long the segments are."""
    return make_pipeline(TfidfTransformer(use_idf=False, sublinear_tf=True), classifier)


def _rbf(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
    """The RBF kernel of unit vectors with gamma 1, as one product: far faster than LibSVM's loop on sparse rows."""
    return np.exp(2 * (left @ right.T).toarray() - 2)


CLASSIFIERS = {
    "nu-SVC": lambda: _on_unit_vectors(NuSVC(kernel=_rbf)),
    "Bayes net": BayesNet,
    "naive Bayes": MultinomialNB,
    "1-NN": lambda: _on_unit_vectors(KNeighborsClassifier(1)),
    "linear": lambda: _on_unit_vectors(LinearSVC(random_state=0)),
    "PART": Part,
    "pruned tree": pruned_tree,
}
