import re
import subprocess
import sys
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobsift import Analyzer
from jobsift.ad import Ad, Section
from jobsift.errors import ModelError
from jobsift.syntax import load_syntax
from jobsift.syntax.extractor import Extractor
from jobsift.syntax.parser import line_spans
from jobsift.syntax.terms import TERM, fold
from jobsift.syntax.vocabulary import Entry, read_vocabulary, write_vocabulary

AD = "Your profile\n- Experience with Python and project management\n- Fluent English\n\nWe offer\n- 30 days of holiday"


def skills(text, *terms):
    vocabulary = read_vocabulary("\n".join(["term,confidence", *(f"{term},1" for term in terms)]).encode(), "test")
    return [skill.text for skill in Extractor(vocabulary)(Ad(text=text))]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 1, "parsers": {"en": "en_core_web_sm"}}', encoding="utf-8")
    (tmp_path / "en.csv").write_text("term,confidence,kind\nPython,0.9,tool\n", encoding="utf-8")
    return tmp_path


def test_neighbours_join_across_a_space_or_hyphen_only():
    text = "electrical metrology, electrical-metrology\nelectrical/metrology - electrical"
    assert skills(text, "electrical", "metrology") == [
        "electrical metrology",
        "electrical-metrology",
        "electrical",
        "metrology",
        "electrical",
    ]


def test_phrases_may_overlap_and_their_terms_count_for_nothing_alone():
    assert skills("data model design; model, design", "data model", "model design") == ["data model design"]


def test_names_with_symbols_are_one_term():
    names = ["C++", "C#", ".NET", "Node.js", "CI/CD", "R&D", "Ph.D", "3D"]
    assert skills(f"C, {', '.join(names)}.", *map(str.lower, names)) == names


def test_case_counts_in_the_shortest_words_only():
    assert skills("IT, it, PYTHON, python", "IT", "Python") == ["IT", "PYTHON", "python"]


def test_spellings_of_one_word_are_one_term():
    spellings = ["Schweißgerät", "Schweissgerät", "Schweiß\xadgerät", normalize("NFD", "Schweißgerät")]
    assert skills(", ".join(spellings), "Schweißgerät") == spellings


def test_a_skill_has_offsets_kind_and_confidence_and_stays_out_of_the_offer():
    extractor = Extractor({"python": Entry(1, "tool"), "programming": Entry(0.5, "hard"), "learn": Entry(0.49)})
    ad = Ad(text="Python\nlearn Python programming", sections=[Section("offer", 0, 6), Section("job", 7, 31)])
    assert [(s.start, s.end, s.kind, s.confidence) for s in extractor(ad)] == [(13, 31, "hard", 0.75)]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.text() | st.text("aAIİßẞǰ.#+&'’/ -_\n*•\u0308\xadNETjs3"))
def test_any_term_survives_the_table_and_lies_in_a_line(tmp_path_factory, text):
    vocabulary = {fold(word): Entry(0.5, "hard", 2, "expanded", "a -b->") for word in TERM.findall(text)}
    path = tmp_path_factory.getbasetemp() / "terms.csv"
    write_vocabulary(vocabulary, path)
    assert read_vocabulary(path.read_bytes(), "test") == vocabulary
    inside = {place for span in line_spans(Ad(text=text)) for place in range(*span)}
    assert {letter.start() for letter in re.finditer(r"[^\W_]", text)} <= inside


def test_lines_lose_their_markers_and_endless_ones_come_in_pieces():
    text = "- **.NET** z.B. Java\r\n• C++ • Erfahrung sammeln. Du planst"
    assert [text[start:end] for start, end in line_spans(Ad(text=text))] == [
        ".NET** z.B. Java",
        "C++",
        "Erfahrung sammeln.",
        "Du planst",
    ]
    assert max(end - start for start, end in line_spans(Ad(text="x" * 70_000 + " y" * 40_000))) < 1010


@pytest.mark.parametrize(
    "table",
    [
        "term,confidence,kind\nZig,0.75,tool\n",
        "\ufeffTerm;Confidence;Kind\r\nZig;0,75;Tool\r\n;;\r\n",
        "kind\tnote\tterm\tconfidence\ntool\tmine\t zig \t0.75\n",
        "term,confidence,kind\nzig,0\n\nZIG,0.75,tool,\n",
    ],
)
def test_the_table_is_read_as_spreadsheets_save_it(table):
    assert read_vocabulary(table.encode(), "test") == {"zig": Entry(0.75, "tool")}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (b"", "must name the columns"),
        (b"term,confidence\nzig,75", "line 2: confidence must be a number from 0 to 1, got '75'"),
        (b"term,confidence\nzig,nan", "confidence must be a number"),
        (b"term,confidence\nzig,0,75", "the row has 3 cells"),
        (b"term,confidence,kind,occurrences\nzig,0,75,tool", "kind must be a name, got '75'"),
        (b"term,confidence\n#NAME?,1", "term must be words"),
        (b'term,confidence\n"zig,1\njava,1', "unexpected end"),
        (b"term,confidence\nl\xf6ten,1", "not UTF-8"),
    ],
)
def test_a_faulty_table_is_refused_when_it_is_loaded(folder, table, message):
    (folder / "en.csv").write_bytes(table)
    with pytest.raises(ModelError, match=message):
        load_syntax(folder)


@pytest.mark.parametrize(
    ("card", "message"),
    [("{", "damaged"), ('{"format": 2, "parsers": {}}', "upgrade"), ('{"format": 1, "parsers": {"de": ""}}', "de.csv")],
)
def test_a_faulty_folder_is_refused(folder, card, message):
    (folder / "model.json").write_text(card, encoding="utf-8")
    with pytest.raises(ModelError, match=message):
        load_syntax(folder)
    with pytest.raises(ModelError, match="must be syntax, confidence or a folder"):
        load_syntax(folder / "missing")


def test_an_edit_changes_the_results_and_the_models_name(folder):
    before = Analyzer(skills=folder)(AD)
    with (folder / "en.csv").open("a", encoding="utf-8") as table:
        table.write("python,0\nProject Management,1\n")
    after = Analyzer(skills=folder)(AD)
    assert [(skill.text, skill.kind, skill.section) for skill in before.skills] == [("Python", "tool", "requirements")]
    assert [(skill.text, skill.kind) for skill in after.skills] == [("project management", "hard")]
    assert before.model != after.model


def test_the_bundled_vocabularies_work_without_spacy():
    german = "Ihr Profil\n- Erfahrung in der Buchhaltung und mit Excel\n- Sehr gute Englischkenntnisse"
    code = (
        "import sys, jobsift\n"
        "for name in ('syntax', 'confidence'):\n"
        f"    for ad in jobsift.Analyzer(skills=name).pipe([{AD!r}, {german!r}]):\n"
        "        print(*(f'{skill.text}:{skill.kind}' for skill in ad.skills))\n"
        "assert 'spacy' not in sys.modules"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == 2 * [
        "Python:tool project management:hard English:language",
        "Buchhaltung:hard Excel:tool Englischkenntnisse:language",
    ]
