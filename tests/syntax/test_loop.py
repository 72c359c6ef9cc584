import pytest

from jobsift.ad import Section
from jobsift.syntax.extractor import Extractor
from jobsift.syntax.model import without_expansion


def found(model, ad):
    return [skill.text for skill in Extractor(model.vocabulary)(ad)]


@pytest.mark.parametrize(
    ("skills", "others", "confidence"), [(1, 1, 0.5), (1, 2, 0.33), (3, 1, 0.75), (100, 101, 0.49)]
)
def test_confidence_is_the_share_of_skill_occurrences(bank, skills, others, confidence):
    model = bank.learn([bank.ad(*["*data/NN/ROOT/0"] * skills, *["Data/NN/ROOT/0"] * others)])
    assert model.vocabulary["data"][::2][:2] == (confidence, skills + others)
    assert found(model, bank.ad("data/NN/ROOT/0")) == (["data"] if skills >= others else [])


def test_a_term_of_one_round_finds_more_in_the_next(bank, english):
    rounds = []
    unlabelled = [
        bank.ad("optical/JJ/amod/2 gauging/NN/ROOT/0"),
        bank.ad("optical/JJ/amod/2 metrology/NN/ROOT/0"),
        bank.ad("electrical/JJ/amod/2 metrology/NN/ROOT/0"),
    ]
    vocabulary = bank.learn(english, unlabelled, report=rounds.append).vocabulary
    assert rounds == ["added 1 skill terms"] * 3
    assert vocabulary["gauging"].via == "optical <-amod-"


def test_a_new_term_needs_half_of_its_occurrences(bank, english):
    lines = ["real/JJ/amod/2 biology/NN/ROOT/0", "real/JJ/amod/2 interest/NN/ROOT/0"]
    assert bank.learn(english, [bank.ad(*lines)]).vocabulary["real"].is_skill
    lines.append("real/JJ/amod/2 knowledge/NN/ROOT/0")
    assert bank.learn(english, [bank.ad(*lines)]).vocabulary["real"].confidence == 0.33


def test_a_repeated_line_counts_once(bank, english):
    ads = [bank.ad("real/JJ/amod/2 biology/NN/ROOT/0")] + [bank.ad("real/JJ/amod/2 interest/NN/ROOT/0")] * 5
    assert bank.learn(english, ads).vocabulary["real"].occurrences == 2


def test_given_labels_are_never_overruled(bank, english):
    unlabelled = [
        bank.ad(f"good/JJ/amod/2 biology/NN/ROOT/0 {n}/CD/nummod/2", f"electrical/JJ/amod/2 mood{n}/NN/ROOT/0")
        for n in range(10)
    ]
    model = bank.learn(english, unlabelled)
    assert without_expansion(model.vocabulary) == bank.learn(english).vocabulary
    assert found(model, unlabelled[0]) == ["biology", "electrical"]


def test_rules_follow_the_parsers_own_labels_and_span_function_words(bank):
    def listing(first, second):
        return bank.ad(f"{first}/NE/ROOT/0 und/KON/cd/1 {second}/NE/cj/2")

    labelled = [ad for n in range(8) for ad in (listing("+Java", f"+Tool{n}"), listing("Wien", f"Ort{n}"))]
    unlabelled = [listing("Java", "Kotlin"), listing("Wien", "Graz")]
    vocabulary = bank.learn(labelled, unlabelled).vocabulary
    assert vocabulary["kotlin"] == (1, "tool", 1, "expanded", "java -cd-cj->")
    assert vocabulary["graz"].confidence == 0
    assert not bank.learn(labelled, unlabelled, plain=True).vocabulary["kotlin"].is_skill


def test_a_doubtful_term_becomes_a_skill_only_in_a_phrase_that_the_labels_do_not_deny(bank):
    labelled = [
        bank.ad(
            "*thermal/JJ/amod/2 *design/NN/ROOT/0",
            "*optical/JJ/ROOT/0",
            *["*graphic/JJ/ROOT/0"] * 2,
            *["our/DT/det/2 design/NN/ROOT/0"] * 3,
        )
        for _ in range(8)
    ]
    labelled.append(bank.ad("graphic/JJ/amod/2 design/NN/ROOT/0"))
    ad = bank.ad(*(f"{word}/JJ/amod/2 design/NN/ROOT/0" for word in ("optical", "graphic", "fine")))
    assert found(bank.learn(labelled), ad) == ["optical", "graphic"]
    assert found(bank.learn(labelled, [ad]), ad) == ["optical design", "graphic"]
    assert bank.expand(bank.learn(labelled), "optical/JJ/amod/2 design/NN/ROOT/0").found == {
        "optical design": "optical <-amod- design"
    }


def test_a_whole_skill_keeps_its_function_word_but_no_skill_ends_in_one(bank):
    others = [f"go/VB/ROOT/0 to/IN/prep/1 town{n}/NN/pobj/2" for n in range(20)]
    model = bank.learn([bank.ad("*attention/NN/ROOT/0 *to/IN/prep/1 *detail/NN/pobj/2", *others)])
    ad = bank.ad("attention/NN/ROOT/0 to/IN/prep/1 detail/NN/pobj/2", "attention/NN/ROOT/0 to/IN/prep/1 us/NN/pobj/2")
    assert found(model, ad) == ["attention to detail", "attention"]


def test_other_sections_count_only_where_they_have_a_labelled_skill(bank):
    ad = bank.ad("yoga/NN/ROOT/0", "*welding/NN/ROOT/0")
    ad.set_sections([Section("offer", 0, 4), Section("other", 5, 12)])
    assert list(bank.learn([ad]).vocabulary) == ["welding"]
