import pytest

from jobsift.meaning.taxonomy.groups import GROUPS, group_number
from jobsift.meaning.taxonomy.occupations import OccupationIndex, OccupationLinker
from jobsift.meaning.taxonomy.sources import Entry, Listing
from jobsift.meaning.taxonomy.wording import rows

URIS = {name: uri for name, uri, _ in rows("titles.tsv")}
CODES = {
    "department manager": "1219",
    "healthcare institution manager": "1342",
    "software manager": "1330",
    "mechanical engineer": "2144",
    "business consultant": "2421",
    "ICT consultant": "2511",
    "ICT system administrator": "2522",
    "specialised doctor": "2212",
    "administrative assistant": "3343",
    "office clerk": "4110",
    "healthcare assistant": "5321",
}


def build(*entries):
    listing = Listing()
    for entry in entries:
        listing.add(entry, [])
    return OccupationLinker(OccupationIndex.build(listing))


@pytest.fixture(scope="module")
def linker():
    return build(*(Entry(URIS[name], name, code) for name, code in CODES.items()), Entry("x:a", "ward poet", "2641"))


@pytest.mark.parametrize(
    ("title", "group"),
    [
        ("Cancer Unit Manager", "13"),
        ("Teamleitung Data Science (m/w/d)", "13"),
        ("Consultant in Paediatric Dermatology", "22"),
        ("Ward Poet", "26"),
    ],
)
def test_the_field_and_the_role_decide_together(linker, title, group):
    assert linker.link(title)[0].group[:2] == group


def test_a_group_without_a_fitting_label_has_a_stand_in():
    entries = Entry(URIS["healthcare assistant"], "x", "5321"), Entry(URIS["ICT consultant"], "y", "2511")
    entry, score = build(*entries, Entry("x:a", "kubernetes wall poet", "2641")).link("Kubernetes, Linux, Python, Java")
    assert entry.name == "y"
    assert score <= 0.2


@pytest.mark.parametrize("title", ["Werkstudent (m/w/d)", "Qwzx Vbnk", "*", ""])
def test_a_title_that_names_no_work_has_no_link(linker, title):
    assert linker.link(title) is None


def test_each_entry_is_ranked_once_and_best_first(linker):
    places, scores = zip(*linker.rank("Clinical IT Team Manager"), strict=True)
    assert len(set(places)) == len(places) > 3
    assert list(scores) == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1


@pytest.mark.parametrize("code", [None, "9999"])
def test_an_occupation_without_a_valid_code_is_found_by_its_name(code):
    assert build(Entry("x:a", "studio potter", code)).link("Senior Studio Potter")[0].uri == "x:a"


def test_fitting_learns_words(linker):
    from jobsift.training.linking.groups import Example, regress

    titles = {"Zorp Manager": "74", "Blick Manager": "51"}
    model = regress([Example(linker.read(title), group_number(group), 1) for title, group in titles.items()] * 5)
    for title, group in titles.items():
        reading = linker.read(title)
        assert GROUPS[model.chances(reading.features, reading.likeness).argmax()] == group
