import re

import pytest

DENIED = [
    "No {q:degree}, no problem.",
    "No {h:cold calls}, no job ads to write",
    "Bei uns gibt es keine {h:Kaltakquise}.",
    "Vertrieb ohne {h:Kaltakquise}",
    "No {q:degree} required",
    "NO {q:DEGREE} REQUIRED",
    "There is no {b:remote work}.",
    "{b:No remote work}",
    "{b:Kein Homeoffice}",
    "No prior experience with {t:SAP}, {t:Oracle} or {t:Navision} is needed.",
    "Weder {q:Studium} noch {q:Ausbildung}",
    "A {q:degree} is not required.",
    "A {q:degree} isn’t necessary, but you love to learn.",
    "{t:SAP}-Kenntnisse sind nicht erforderlich",
    "{b:Homeoffice} ist leider nicht möglich",
    "Ein {q:Studium} brauchst du nicht.",
    "Ein {q:Studium} ist keine Voraussetzung",
    "You don't need a {q:PhD}.",
    "We do not offer {b:relocation} or {b:visa sponsorship}.",
    "We cannot offer {b:remote work}",
    "This is not a {b:remote} position.",
    "{b:Dental}, {b:vision} and {b:life insurance} are not provided.",
    "{b:Home Office}: Nein",
    "Der Start ist auch ohne {q:Studium} möglich",
    "Candidates without {h:sales} experience will be considered",
    "You need not have a {q:degree}",
    "No {t:SQL} experience required",
]
KEPT = [
    "No {t:Python}, no job.",
    "Kein {q:Führerschein} – keine Chance!",
    "You will not only support {h:budgeting} but lead it.",
    "Du beherrschst nicht nur {t:Python}, sondern auch {t:Go}.",
    "including but not limited to {t:Excel}",
    "No less than {y:three years} in the trade",
    "You are no stranger to {t:Linux}",
    "{t:Linux} ist kein Fremdwort für dich",
    "Experience with no-{t:SQL} stores",
    "No-cost {b:dental insurance}",
    "Not without a {s:sense of humour}",
    "Ohne {q:Führerschein} geht es nicht.",
    "Applicants without a {q:licence} will not be considered.",
    "Applicants with no {h:nursing} experience need not apply.",
    "ohne den {s:Blick fürs Detail} zu verlieren",
    "{b:Keine Wochenendarbeit}",
    "The salary range does not include {b:equity}.",
    "{b:Teamevents} dürfen nicht fehlen",
    "Ties? No\n{t:Python}",
    "No? {t:Python} then.",
    "Maschinenbau ohne {j:Schichtleiter}",
    "{b:Remote work} is not only possible, it is encouraged",
    "{b:Health insurance} is not available until day 90",
    "Ohne {b:Homeoffice}? Nicht bei uns",
    "Kein Tag ohne {t:Python}",
    "Ohne {s:Teamfähigkeit} geht bei uns wenig",
    "Candidates without a {q:driving licence} are turned down",
    "Applicants with no {q:degree} are ineligible",
    "If you have no {q:CDL}, please do not apply",
    "Zuschuss, wenn kein {b:Firmenwagen} genutzt wird",
    "Interesse am {h:Personalwesen} – Vorkenntnisse sind nicht nötig",
    "Freude am {h:Verkauf} (Erfahrung nicht erforderlich)",
    "Experience with No {t:SQL} databases",
    "It depends on location, and does not include {b:bonus}",
]


@pytest.mark.parametrize("marked", DENIED)
def test_denied_spans_are_dropped(read, marked):
    assert read(marked).spans == []


@pytest.mark.parametrize("marked", KEPT)
def test_false_alarms_change_nothing(read, marked):
    spans = read(marked).spans
    assert [(span.text, span.optional) for span in spans] == [(text, False) for text in re.findall(r":(.*?)}", marked)]


@pytest.mark.parametrize(
    ("marked", "kept"),
    [
        ("No {h:cold calling}, {b:flexible hours} and a {b:bonus}", ["flexible hours", "bonus"]),
        ("Keine {h:Kaltakquise} und {b:30 Tage Urlaub}", ["30 Tage Urlaub"]),
        ("You know {t:Python}, {t:Rust} is not required.", ["Python"]),
        ("You know {t:Python} and a {q:degree} is not required.", ["Python"]),
        ("{t:Python} required, no {q:degree} needed", ["Python"]),
        ("Must know {t:Python} and {t:Rust} is not required", ["Python"]),
        ("Gute {l:Deutschkenntnisse}, {l:Englisch} oder {l:Polnisch} sind nicht nötig", ["Deutschkenntnisse"]),
    ],
)
def test_a_denial_ends_with_its_list(read, marked, kept):
    assert [span.text for span in read(marked).spans] == kept


@pytest.mark.parametrize(
    "marked",
    [
        "{t:Figma} is not required, but a plus",
        "{t:Figma} experience is not essential",
        "{t:Figma} ist nicht zwingend erforderlich",
        "{t:Figma} ist kein Muss",
        "{t:Figma} ist nicht zwingend, Neugier schon",
        "Some {t:Figma} experience (not required!)",
        "{t:Figma} is not required but would set you apart",
    ],
)
def test_a_soft_denial_makes_a_skill_optional(read, marked):
    assert [skill.optional for skill in read(marked).skills] == [True]
