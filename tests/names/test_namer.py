import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobsift.ad import Ad, Fact, Skill
from jobsift.meaning import Interpreter
from jobsift.meaning.names import Namer, memo
from jobsift.meaning.names.matcher import match
from jobsift.meaning.names.vocabulary import built_in_index

NAMER = Namer()


def marked(text, kind="hard", language="de"):
    """An ad whose skills stand in square brackets."""
    skills = [
        Skill(start=found.start() - 2 * before, end=found.end() - 2 * before - 2, kind=kind)
        for before, found in enumerate(re.finditer(r"\[.*?\]", text))
    ]
    return Ad(text=re.sub(r"[\[\]]", "", text), language=language, skills=skills)


def names(text, kind="hard", language="de"):
    ad = marked(text, kind, language)
    NAMER(ad)
    return [skill.name for skill in ad.skills]


@pytest.mark.parametrize(
    ("kind", "concept", "phrases"),
    [
        ("tool", "microsoft-excel", "Excel; MS Excel; MS-EXCEL; Microsoft® Excel; Excel-Kenntnisse; Excel 2019"),
        ("tool", "kubernetes", "Kubernetes; k8s; K8S; Kubernetes (K8s)"),
        ("tool", "node-js", "Node.js; NodeJS; node js"),
        ("tool", "java", "Java 17; Java8; Java-Entwicklung; Javakenntnisse; Java programming"),
        ("tool", "cpp", "C++; C++17; modern C++"),
        ("hard", "apis", "API; APIs; Web-APIs"),
        (
            "hard",
            "project-management",
            "Projekt-Management; Projektmanagements; managing projects; Leitung von Projekten",
        ),
        (
            "hard",
            "customer-consulting",
            "Kundenberatung; Beratung der Kunden; Kunden zu beraten; berätst unsere Kunden",
        ),
        ("hard", "data-analysis", "Analyse von Daten; Datenanalysen; analyse data; analysis of data"),
        ("hard", "data-modeling", "data modelling; Data Modeling; knowledge of data modeling techniques"),
        ("hard", "machine-learning", "maschinelles Lernen; maschinellen Lernens; maschinellem Lernen; ML"),
        ("hard", "software-architecture", "Softwarearchitektur; Software-Architekturen"),
        ("hard", "accounting", "Rechnungswesen; Rechnungswesens; Rechnungs\u00adwesen; Rechnungs\u200bwesen"),
        ("hard", "welding", "Schweißen; Schweissen; SCHWEISSEN"),
        ("hard", "research-and-development", "R&D; research & development; Forschung und Entwicklung"),
        ("soft", "teamwork", "Teamfähigkeit; Teamfaehigkeit; teamfähiger; Teamplayer:in; team player"),
        ("soft", "reliability", "zuverlässig; zuverlässige Arbeitsweise; hohe Zuverlässigkeit; reliable"),
        ("soft", "communication", "excellent communication skills; Kommunikationsfähigkeiten; kommunikationsstarken"),
        ("language", "english", "English; Englischkenntnisse; englische Sprache; fluent English; Englisch (C1)"),
        (
            "qualification",
            "electronics-technician",
            "Elektronikerin; Elektroniker/-in; ElektronikerIn; Elektroniker*in",
        ),
        ("qualification", "bachelors-degree", "Bachelor’s degree; Bachelors degree; B.Sc.; Bachelorabschluss"),
        ("benefit", "paid-time-off", "30 Tage Urlaub; bis zu 32 Urlaubstage; 25 days holiday; generous PTO"),
        ("benefit", "remote-work", "Home-Office; Homeoffice-Möglichkeiten; 100% remote; mobilen Arbeitens"),
    ],
)
def test_spellings_of_one_concept(kind, concept, phrases):
    phrases = phrases.split("; ")
    phrases += [unicodedata.normalize("NFD", phrase) for phrase in phrases]
    for language in "de", "en":
        assert {phrase: NAMER.name(phrase, kind, language).concept for phrase in phrases} == dict.fromkeys(
            phrases, concept
        )


@pytest.mark.parametrize(
    ("kind", "phrases"),
    [
        ("tool", "Java; JavaScript; TypeScript; C; C++; C#; Objective-C; R; .NET; ASP.NET"),
        ("tool", "React; React Native; Angular; AngularJS; SQL; MySQL; NoSQL; SQL Server; PL/SQL"),
        ("tool", "SAP; SAP (FI); SAS; SaaS; Sass; SSRS; SSR; CMS; CMMS; SIEM; Siemens"),
        ("tool", "ISO; ISO 9001; ISO 14001; ISO 50001; Word; WordPress; Git; GitHub; GitLab"),
        ("hard", "product management; project management; program management; management; pain management"),
        ("hard", "accounting; account management; Finanzbuchhaltung; Lohnbuchhaltung; Buchhaltung"),
        ("hard", "physics; physiology; physiotherapy; Hepatitis A; Hepatitis B; Hepatitis"),
        ("hard", "user experience; patient experience; patience; security; securities"),
        ("hard", "social media; social media marketing; public relations; press releases; APIs; API design"),
        ("hard", "process design; design process; medical records; clinical documentation; AI; AI research"),
        ("hard", "software architecture; software design; palliative care; hospice; big data; large data sets"),
        ("tool", "Canva; Canvas; SAP; SAP2000"),
        ("qualification", "Bachelor; Master; Meister; Führerschein Klasse B; Führerschein Klasse CE"),
    ],
)
def test_near_names_stay_apart(kind, phrases):
    phrases = phrases.split("; ")
    assert len({NAMER.name(phrase, kind).name for phrase in phrases}) == len(phrases)


@pytest.mark.parametrize(
    ("phrase", "concepts"),
    [
        ("Ausbildung", {"qualification": "vocational-training", "hard": "training", "benefit": None}),
        ("flexibility", {"soft": "flexibility", "benefit": "flexible-working"}),
        ("Access", {"tool": "microsoft-access", "hard": None}),
        ("reliability", {"soft": "reliability", "hard": None}),
        ("Promotion", {"qualification": "doctorate", "soft": None}),
        ("Kubernetes", {"tool": "kubernetes", "hard": "kubernetes", "knowledge": "kubernetes", "benefit": None}),
    ],
)
def test_the_kind_decides_between_senses(phrase, concepts):
    assert {kind: NAMER.name(phrase, kind).concept for kind in concepts} == concepts


@pytest.mark.parametrize(
    ("language", "name", "phrases"),
    [
        ("de", "wärmepumpe", "Wärmepumpen; WÄRMEPUMPE; Wa\u0308rme\u00adpumpe; Wärmepumpenkenntnisse"),
        ("de", "hydraulische presse", "hydraulischen Pressen; Hydraulische Presse; hydraulischer Pressen"),
        ("de", "optisches messsystem", "optische Messsysteme; optischen Messsystemen; optischem Messsystem"),
        ("de", "fluchtplan", "Fluchtpläne; Fluchtplänen; Fluchtplans"),
        ("en", "escape room policy", "Escape-Room Policies; knowledge of escape room policy"),
        ("en", "kiln process", "kiln processes; Kiln  Process"),
    ],
)
def test_an_unknown_skill_keeps_its_normalised_spelling(language, name, phrases):
    assert {NAMER.name(phrase, "hard", language) for phrase in phrases.split("; ")} == {(name, None, None)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Finanz]- und [Lohnbuchhaltung]", ["financial accounting", "payroll"]),
        ("[Finanz-] und [Lohnbuchhaltung]", ["financial accounting", "payroll"]),
        ("[Finanz]\u2011 oder\nLohnbuch\u00adhaltung", ["financial accounting"]),
        ("[Debitoren]-, [Anlagen]- sowie Lohnbuchhaltung", ["accounts receivable", "fixed asset accounting"]),
        ("[Produkt]-/Projektmanagement", ["product management"]),
        ("[Qualitäts]- & Risiko-Management", ["quality management"]),
        ("[Maschinen]- bzw. Anlagenbau", ["mechanical engineering"]),
        ("[Datenanalyse] und -[modellierung]", ["data analysis", "data modeling"]),
        ("[Brücken]- und Tunnelsanierung, [Ufer]- und Deichschutz", ["brückensanierung", "uferschutz"]),
        ("[Deich]- und Küstenplanung; [Deichplanung]", ["deichplanung", "deichplanung"]),
        ("[Buchhaltung]- Erfahrung im Vertrieb", ["bookkeeping"]),
        ("Controlling,\n-[analyse]", ["analyse"]),
    ],
)
def test_dangling_compounds_are_completed(text, expected):
    assert names(text) == expected


def test_a_dangling_carrier_changes_nothing():
    assert names("[Deutsch]- und [Englischkenntnisse]", "language") == ["German", "English"]
    assert names("[SAP]- und [Excel]-Kenntnisse", "tool") == ["SAP", "Microsoft Excel"]
    assert names("[Kommunikations]- und [Teamfähigkeit]", "soft") == ["communication", "teamwork"]


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (
            "Debitoren- und Anlagenbuchhaltung",
            {"Debitoren": "accounts-receivable", "Anlagenbuchhaltung": "fixed-asset-accounting"},
        ),
        ("Lohn- und Gehaltsabrechnung", {"Lohn- und Gehaltsabrechnung": "payroll"}),
        ("Fehler- oder Störungsanalyse", {"Fehler- oder Störungsanalyse": "troubleshooting"}),
        ("Deich- und Projektplanung", {"Deich- und Projektplanung": None}),
    ],
)
def test_a_pair_in_one_span_is_divided_only_into_two_concepts(pair, expected):
    ad = marked(f"Erfahrung in [{pair}] ist ideal")
    ad.skills[0].optional = True
    Interpreter()([ad])
    assert {skill.text: skill.concept for skill in ad.skills} == expected
    assert all(skill.optional and ad.text[skill.start : skill.end] == skill.text for skill in ad.skills)


@pytest.mark.parametrize(
    "phrase", ["management", "design", "operations", "analysis", "integration", "Verwaltung", "state", "custom"]
)
def test_a_word_that_names_no_one_skill_has_no_concept(phrase):
    assert NAMER.name(phrase).concept is None


@pytest.mark.parametrize(
    "phrase", ["managing dashboards", "build your pipeline", "HR technologies", "Entwicklung von Sensoren"]
)
def test_an_activity_is_not_filed_under_its_object(phrase):
    assert NAMER.name(phrase).concept is None


@pytest.mark.parametrize(
    ("text", "language", "name"),
    [
        ("[Architecture], [Java], [Kubernetes]", "en", "system architecture"),
        ("[Architecture], [Revit], [SketchUp]", "en", "building architecture"),
        ("[Architekturen], [Java], [Docker]", "de", "system architecture"),
        ("[coding], [medical terminology], [patient care]", "en", "medical coding"),
        ("[EMR], [Hadoop], [Redshift]", "en", "Amazon EMR"),
        ("[DBT], [psychotherapy], [mental health]", "en", "dialectical behavior therapy"),
        ("[dbt], [SQL], [Snowflake]", "en", "dbt"),
        ("[Architecture], [Java]", "en", "architecture"),
        ("[Architecture], [Java], [Docker], [Revit]", "en", "architecture"),
    ],
)
def test_an_ambiguous_word_takes_the_sense_of_a_clear_field(text, language, name):
    assert names(text, language=language)[0] == name


def test_holiday_and_holidays_are_different_benefits():
    for phrase in "28 days of holiday", "28 days of holidays", "25 days paid holidays", "5 weeks of paid holidays":
        assert NAMER.name(phrase, "benefit").concept == "paid-time-off"
    assert NAMER.name("11 paid holidays", "benefit").concept == "paid-public-holidays"


def test_another_language_gets_exact_matches_and_no_rules():
    assert names("[Python], [Tests unitaires], [Analyses Médicales]", language="fr") == [
        "Python",
        "tests unitaires",
        "analyses médicales",
    ]


def test_the_interpreter_names_skills_and_benefits_only():
    ad = Ad(
        text="Koch: Englisch, Jobticket",
        language="de",
        skills=[Skill(start=6, end=14, kind="language")],
        facts=[Fact(start=0, end=4, kind="title"), Fact(start=16, end=25, kind="benefit")],
    )
    unlabelled = Ad(text="Koch", language="de")
    Interpreter()([ad, unlabelled, Ad(error="unreadable")])
    assert [span.concept for span in ad.spans] == ["english", None, "public-transport-allowance"]
    assert ad.skills[0].uri.startswith("http://data.europa.eu/esco/skill/")
    assert ad.facts[0].name is None
    assert (unlabelled.skills, unlabelled.facts) == (None, None)


def test_a_record_without_text_is_named_by_its_spans():
    ad = Ad(language="en", skills=[Skill(text="k8s", start=500, end=503, kind="tool")])
    NAMER(ad)
    assert ad.skills[0].name == "Kubernetes"


def test_a_run_of_carriers_is_no_trap():
    words = ["option"] * 60
    assert match(built_in_index(), words, "benefit") is None


def test_a_full_cache_starts_again(monkeypatch):
    monkeypatch.setattr(memo, "LIMIT", 3)
    squares = memo.Memo(lambda number: number**2)
    assert [squares[number] for number in range(10)] == [number**2 for number in range(10)]
    assert len(squares) <= 3


PIECES = [
    "-",
    "- und ",
    " ",
    "\n",
    "\u00ad",
    "\u0308",
    "(",
    "/",
    ".",
    "a",
    "der",
    "of",
    "kenntnisse",
    "Daten",
    "3",
    "İ",
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join), min_size=3, max_size=3),
    st.sampled_from(["hard", "tool", "benefit", "own"]),
    st.sampled_from(["de", "en", None]),
)
def test_any_span_gets_a_name_whatever_came_before(parts, kind, language):
    text = "{}[{}]{}".format(*parts).replace("\n", " ")
    fresh = marked(text, kind, language)
    Namer()(fresh)
    assert isinstance(fresh.skills[0].name, str)
    assert names(text, kind, language) == [fresh.skills[0].name]
