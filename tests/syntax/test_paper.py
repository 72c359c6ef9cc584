"""The paper's worked examples and statistics, with rules learned from written-out parses."""

from xml.etree import ElementTree

import pytest

from jobsift.syntax.extractor import Extractor
from jobsift.training.syntax.figures import dependency_counts, draw_confidences, draw_dependencies
from jobsift.training.syntax.labelled import Labelled

GENETIC = (
    "A/DT/det/3 good/JJ/amod/3 knowledge/NN/nsubj/7 of/IN/prep/3 genetic/JJ/amod/6 biology/NN/pobj/4 is/VBZ/ROOT/0"
    " essential/JJ/acomp/7"
)
KEEN = (
    "A/DT/det/3 keen/JJ/amod/3 interest/NN/nsubj/7 in/IN/prep/3 workplace/NN/compound/6 management/NN/pobj/4"
    " is/VBZ/ROOT/0 essential/JJ/acomp/7"
)
METROLOGY = "Experience/NN/ROOT/0 in/IN/prep/1 electrical/JJ/amod/4 metrology/NN/pobj/2"
FIGURE_3 = (
    "Experience/NN/ROOT/0 in/IN/prep/1 mechanical/JJ/amod/4 design/NN/pobj/2 ,/,/punct/4 prototypes/NNS/conj/4"
    " and/CC/cc/6 3D/NN/compound/9 printing/NN/conj/6"
)


@pytest.fixture(params=[True, False], ids=["plain", "refined"])
def plain(request):
    return request.param


@pytest.fixture
def model(bank, english, plain):
    return bank.learn(english, plain=plain)


def texts(skills):
    return [skill.text for skill in skills]


def test_genetic_is_gained_from_biology(bank, model):
    assert texts(Extractor(model.vocabulary)(bank.ad(GENETIC))) == ["biology"]
    expansion = bank.expand(model, GENETIC)
    assert texts(expansion.skills) == ["genetic biology"]
    assert expansion.found == {"genetic": "biology -amod-> genetic"}


def test_keen_is_discarded_along_the_same_dependency(bank, model):
    expansion = bank.expand(model, KEEN)
    assert texts(expansion.skills) == ["workplace management"]
    assert (expansion.found, expansion.rejected) == ({}, {"keen": "interest -amod-> keen"})


def test_metrology_is_gained_from_its_modifier(bank, model):
    assert model.vocabulary["electrical"].confidence == 1
    expansion = bank.expand(model, METROLOGY)
    assert texts(expansion.skills) == ["electrical metrology"]
    assert expansion.found == {"metrology": "electrical <-amod- metrology"}


def test_the_walk_goes_on_from_new_terms(bank, model):
    assert texts(Extractor(model.vocabulary)(bank.ad(FIGURE_3))) == ["mechanical", "prototypes"]
    expansion = bank.expand(model, FIGURE_3)
    assert texts(expansion.skills) == ["mechanical design", "prototypes", "3D printing"]
    assert expansion.found["3d"] == "prototypes -conj-> printing -compound-> 3d"


def test_after_the_loop_no_parser_is_needed(bank, english, plain):
    ad = bank.ad(GENETIC, KEEN, METROLOGY, FIGURE_3)
    model = bank.learn(english, [ad], plain=plain)
    assert texts(Extractor(model.vocabulary)(ad)) == [
        "genetic biology",
        "workplace management",
        "electrical metrology",
        "mechanical design",
        "prototypes",
        "3D printing",
    ]
    assert model.vocabulary["keen"].confidence == 0
    assert bank.expand(model, FIGURE_3).learned["3d"] == "prototypes -conj-> printing -compound-> 3d"


def test_figure_1_counts_dependencies_within_each_class(bank, english):
    labelled = Labelled(english, bank.graph)
    assert dependency_counts(labelled, skills=True) == {"amod": 30, "compound": 20, "conj": 20}
    assert dependency_counts(labelled, skills=False)["prep"] == 40
    assert [text.text for text in ElementTree.fromstring(draw_dependencies(labelled))][2:5:2] == ["amod", "42.9%"]


def test_figure_2_shows_the_share_of_terms_at_each_confidence(bank):
    ad = bank.ad("*data/NN/ROOT/0", "our/DT/det/2 data/NN/ROOT/0", "+SQL/NN/ROOT/0", "+Java/NN/ROOT/0")
    figure = ElementTree.fromstring(draw_confidences(Labelled([ad], bank.graph)))
    cells = [element.text for element in figure if element.text][1:25]
    shares = {name: share for name, share in zip(cells[::2], cells[1::2], strict=True) if share != "0.0%"}
    assert shares == {"0": "25.0%", "under 0.6": "25.0%", "1": "50.0%"}
