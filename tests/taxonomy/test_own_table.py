import pytest

from jobsift import Analyzer
from jobsift.errors import InputError
from jobsift.meaning.taxonomy import Taxonomy

TABLE = """id,name,aliases,kind
T1,Frobnicator,Frob Suite|FRB,tool
T2,Working together,Teamfähigkeit,
T3,Go,,
T4,React,,
T5,C++,,
T6,R,,
T7,Löten,,
"""


@pytest.fixture
def write(tmp_path):
    def to_file(text, encoding="utf-8"):
        (tmp_path / "own.csv").write_bytes(text.encode(encoding))
        return tmp_path / "own.csv"

    return to_file


@pytest.fixture
def found(write):
    def link(ad):
        Taxonomy(write(TABLE))([ad])
        assert all(ad.text[skill.start : skill.end] == skill.text for skill in ad.skills)
        return [(skill.text, skill.concept) for skill in ad.skills if skill.label]

    return link


def test_an_entry_wins_over_the_built_in_concept_and_takes_its_spellings(found, tagged):
    ad = tagged("team player", "team player", kind="soft")
    assert found(ad) == [("team player", "T2")]
    assert (ad.skills[0].name, ad.skills[0].uri) == ("Working together", "T2")


def test_missed_entries_are_found(found, tagged):
    ad = tagged("Mit frob-suite, C++, R und Go. FRB-Kenntnisse, Lo\u0308ten.")
    assert [concept for _, concept in found(ad)] == ["T1", "T5", "T6", "T3", "T1", "T7"]
    assert ad.skills[0].kind == "tool"


def test_an_entry_is_cut_out_of_an_unknown_phrase_but_not_of_a_known_one(found, tagged):
    ad = tagged("Frobnicator dials and React Native", "Frobnicator dials", "React Native", kind="tool")
    ad.skills[0].optional = True
    assert found(ad) == [("Frobnicator", "T1")]
    assert [(skill.text, skill.optional) for skill in ad.skills] == [("Frobnicator", True), ("React Native", False)]


def test_look_alikes_are_not_found(found, tagged):
    text = "We go far in R&D and C. Go the extra mile, react fast, see www.frobnicator.example or FRB@example.com. "
    text += "Frob\nSuite"
    assert found(tagged(text)) == []


def test_a_found_entry_can_be_denied_and_the_taxonomy_marks_the_record(write):
    analyzer = Analyzer(taxonomy=write(TABLE))
    ad = analyzer("Requirements\n- You have worked with the Frobnicator\n- No FRB experience is needed")
    assert [(skill.text, skill.section) for skill in ad.skills if skill.concept == "T1"] == [
        ("Frobnicator", "requirements")
    ]
    assert "+csv-" in ad.model
    assert Analyzer(taxonomy=write(TABLE + "T8,More,,")).name != analyzer.name


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffID;Name;Aliases\r\nT1;Frobnicator;Frob Suite, FRB\r\n;;\r\n",
        'Our skills\n\nid, name, aliases\nT1, Frobnicator, "Frob Suite; FRB"\n',
        "name\tsynonyms\tcode\nFrobnicator\tFRB\tT1\nFrobnicator\tFrob Suite\tT1",
    ],
)
def test_tables_as_people_save_them(write, saved):
    skills = Taxonomy(write(saved)).skills
    assert len(skills.index.entries) == 1
    assert all(skills.link(phrase, None, "tool") for phrase in ("Frobnicator", "Frob Suite", "FRB"))


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("skill\nPython", "columns id and name"),
        ("id,name\n", "no entries"),
        ("id,name\n1,", "line 2: an entry needs"),
        ("id,name\n1,A\n1,B", "line 3: the id '1' already names 'A'"),
        ("id,name\n1,Health, safety", "line 2: more cells than columns"),
        ('id,name\n1,"open\n2,B', "unexpected end"),
        ("id,name,kind\n1,A,magic", "kind must be one of"),
        ("id,name\n1,Löten", "not UTF-8"),
    ],
)
def test_bad_tables(write, saved, message):
    with pytest.raises(InputError, match=message):
        Taxonomy(write(saved, "cp1252"))
