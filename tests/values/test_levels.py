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
    ],
)
def test_language(read, marked, levels):
    assert [skill.level for skill in read(marked).skills] == levels
