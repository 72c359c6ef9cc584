import re
from importlib.util import find_spec

import pytest

from jobsift.ad import Ad, Skill
from jobsift.syntax.explain import Expander
from jobsift.syntax.graph import Graph, Parses
from jobsift.syntax.parser import PIPELINES, Node, distinct_lines
from jobsift.training.syntax.labelled import Labelled
from jobsift.training.syntax.loop import learn


class Treebank:
    """Ads with written-out parses, standing in for the parser.

    A line is tokens such as `genetic/JJ/amod/2`: word, tag, dependency and the head's number, counted from 1, or 0
    for the root. `*` before a word marks it as a hard skill, `+` as a tool.
    """

    def __init__(self):
        self._parses = {}

    def ad(self, *lines):
        text, skills = "", []
        for line in lines:
            origin, nodes, marked = len(text), [], False
            for place, token in enumerate(line.split()):
                mark, word, tag, dependency, head = re.fullmatch(r"([*+]?)(.+)/(.+)/(.+)/(\d+)", token).groups()
                text += " " * (place > 0 and word != ",")
                start, text = len(text), text + word
                nodes.append(Node(start - origin, len(text) - origin, (int(head) or place + 1) - 1, dependency, tag))
                if mark:
                    start = skills.pop().start if marked else start
                    skills.append(Skill(start=start, end=len(text), kind="hard" if mark == "*" else "tool"))
                marked = bool(mark)
            self._parses[text[origin:]] = nodes
            text += "\n"
        return Ad(language="en", text=text, skills=skills)

    def parse(self, lines):
        return [self._parses[line] for line in lines]

    def graph(self, lines):
        return Graph(lines, Parses.of(self.parse(lines)))

    def learn(self, labelled, unlabelled=(), **options):
        return learn(Labelled(labelled, self.graph), self.graph(distinct_lines(unlabelled)), **options)

    def expand(self, model, *lines):
        return Expander(model.vocabulary, model.rules, self.parse)(self.ad(*lines))


@pytest.fixture
def bank():
    return Treebank()


@pytest.fixture
def english(bank):
    """Labelled ads that share their common words, and whose other words are each ad's own."""
    return [
        bank.ad(
            f"A/DT/det/3 good/JJ/amod/3 knowledge/NN/nsubj/7 of/IN/prep/3 *chemical{n}/JJ/amod/6 *biology/NN/pobj/4"
            " is/VBZ/ROOT/0 essential/JJ/acomp/7",
            f"A/DT/det/3 strong{n}/JJ/amod/3 interest/NN/ROOT/0 in/IN/prep/3 *workplace/NN/compound/6"
            " *management/NN/pobj/4",
            f"Experience/NN/ROOT/0 in/IN/prep/1 *electrical/JJ/amod/4 *testing{n}/NN/pobj/2",
            f"*mechanical/JJ/amod/2 *drafting{n}/NN/ROOT/0 ,/,/punct/2 *prototypes/NNS/conj/2 and/CC/cc/4"
            f" *laser{n}/NN/compound/7 *cutting{n}/NN/conj/4",
            f"Experience/NN/ROOT/0 in/IN/prep/1 offices{n}/NNS/pobj/2",
            f"A/DT/det/3 good/JJ/amod/3 mood{n}/NN/ROOT/0",
        )
        for n in range(10)
    ]


@pytest.fixture(scope="session")
def real_parsers(require):
    for package in ("spacy", *PIPELINES.values()):
        require(find_spec(package), package)
