import pytest

from jobsift.meaning.values.levels import education_level


@pytest.mark.parametrize(
    ("level", "qualifications"),
    [
        ("school", ["High School Diploma", "high school degree", "GCSEs", "Abitur", "Fachhochschulreife"]),
        ("vocational", ["kaufmännische Ausbildung", "Lehre", "Koch EFZ", "NVQ Level 3", "Industriekauffrau"]),
        ("associate", ["Associate’s degree", "Techniker", "Industriemeister", "Pflegefachperson HF"]),
        ("bachelor", ["B.Sc.", "BS/MS", "degree", "Studium", "Hochschulausbildung", "akademische Ausbildung"]),
        ("master", ["Master's degree", "MBA", "Masterstudium", "Diplom", "graduate degree"]),
        ("doctorate", ["Ph.D.", "PhD degree", "Promotion"]),
        (None, ["Certified Scrum Master", "driver's license", "Führerschein Klasse B", "CPA", "MS Office certificate"]),
    ],
)
def test_education(level, qualifications):
    assert {text: education_level(text) for text in qualifications} == dict.fromkeys(qualifications, level)


@pytest.mark.parametrize(
    ("marked", "level"),
    [
        ("{q:Hochschulstudium} (Master/Diplom)", "master"),
        ("{q:Studium} (Bachelor oder Master)", "bachelor"),
        ("{q:Studium} (idealerweise Master)", "bachelor"),
        ("{q:Bachelor} (Master möglich)", "bachelor"),
        ("{q:Diplom} (FH)", "bachelor"),
        ("{q:Dipl.-Ing. (FH)}", "bachelor"),
        ("{q:Diplom-Kaufmann}", "master"),
        ("{q:Personalfachkauffrau}", "associate"),
        ("{q:Stu\xaddi\xadum}", "bachelor"),
        ("{q:post-secondary education}", None),
    ],
)
def test_education_in_context(read, marked, level):
    assert read(marked).skills[0].level == level


@pytest.mark.parametrize(
    ("marked", "levels"),
    [
        ("Sehr gute {l:Deutsch}- und {l:Englischkenntnisse}", ["very-good", "very-good"]),
        ("Verhandlungssichere {l:Deutsch}- und gute {l:Englischkenntnisse}", ["business", "good"]),
        ("Gute {l:Deutschkenntnisse} in Wort und Schrift (mind. B2)", ["B2"]),
        ("{l:Deutsch} (C1) und {l:Englisch} (B1)", ["C1", "B1"]),
        ("C1 {l:German}, B2 {l:English}", ["C1", "B2"]),
        ("{l:Deutsch} und {l:Französisch} fließend", ["fluent", "fluent"]),
        ("Fluent in written and spoken {l:Dutch}, {l:French} or {l:Polish}", ["fluent"] * 3),
        ("Fluent {l:English}, {l:German} is a plus", ["fluent", None]),
        ("Gute bis sehr gute {l:Englischkenntnisse}", ["good"]),
        ("Business fluent {l:German}", ["business"]),
        ("{l:Deutsch} als Muttersprache, Grundkenntnisse in {l:Italienisch}", ["native", "basic"]),
        ("{l:Englisch} Gute Nerven", [None]),
        ("Good manners\n{l:Spanish}\nExcellent teamwork", [None]),
        ("{l:English}, driving licence C1", [None]),
        ("Sehr gute {l:Deutsch}- und {l:Englischkenntnisse} (mind. C1)", ["C1", "C1"]),
        ("Sehr gute {l:Deutsch}- und gute {l:Englischkenntnisse} (B2)", ["very-good", "B2"]),
        ("Gute {l:Deutschkenntnisse}, mindestens B2", ["B2"]),
        ("Fluent {l:German}, at least B2 {l:English}", ["fluent", "B2"]),
        ("{l:Deutschkenntnisse} der Niveaustufe C 1", ["C1"]),
        ("{l:Englischgrundkenntnisse}", ["basic"]),
        ("Keine perfekten {l:Deutschkenntnisse} nötig", [None]),
        ("ﬂuent {l:English}", ["fluent"]),
        ("verhandlungs\xadsicheres {l:Deutsch}", ["business"]),
    ],
)
def test_language(read, marked, levels):
    assert [skill.level for skill in read(marked).skills] == levels
