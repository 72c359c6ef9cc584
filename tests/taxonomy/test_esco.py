import zipfile

import pytest

from jobsift.ad import Fact
from jobsift.errors import InputError
from jobsift.meaning.names import concepts
from jobsift.meaning.taxonomy import Taxonomy
from jobsift.meaning.taxonomy.skills import SkillIndex
from jobsift.meaning.taxonomy.wording import rows


@pytest.mark.parametrize(
    ("phrase", "language", "label"),
    [
        ("Glaze clay pots", "en", "glaze clay pots"),  # a name beats another entry's alias
        ("enamel earthenware", "en", "glaze clay pots"),
        ("glazing of clay pots", "en", "glaze clay pots"),
        ("Tontöpfe glasieren", "de", "glaze clay pots"),
        ("Zorp", "en", "Zorp (computer programming)"),
        ("Projektmanagement", "de", "steering projects"),
        ("React", "en", "browser frameworks"),
        ("municipal project management", "en", "steering projects"),
        ("novels about project management and more", "en", None),
        ("clay", "en", None),
        ("sell clay pots", "en", None),
        ("spinning plates", "en", None),  # the alias of two entries
        ("Java", "en", None),  # not in this edition
    ],
)
def test_skills(esco, tagged, phrase, language, label):
    ad = tagged(phrase, phrase, language=language)
    Taxonomy(esco)([ad])
    assert (ad.skills[0].label, ad.skills[0].uri is None) == (label, label is None)


def test_the_group_is_the_nearest_one_above(esco, tagged):
    ad = tagged("glaze clay pots, Zorp", "glaze clay pots", "Zorp")
    Taxonomy(esco)([ad])
    assert [(skill.uri, skill.group) for skill in ad.skills] == [("x:glaze", "crafts"), ("x:zorp", None)]


@pytest.mark.parametrize(
    ("title", "isco"),
    [
        ("Senior Ceramicist - Leeds (part time)", "7314"),
        ("Töpfer*in (m/w/d) 80-100%", "7314"),
        ("Kunsttöpferin", "7314"),
        ("Head of Pottery", "1321"),
        ("Army Bugler", "0310"),
        ("Pflegefachfrau HF", "2221"),
        ("Staff Nurse, Pottery Ward", "2221"),
        ("Astronaut", None),
        ("???", None),
    ],
)
def test_occupations(esco, tagged, title, isco):
    ad = tagged("We hire.", **{"Job Title": title})
    Taxonomy(esco)([ad])
    assert (ad.occupation and ad.occupation.isco) == isco


def test_without_a_column_the_title_comes_from_the_text(esco, tagged):
    marked, first_line, prose = (
        tagged(text)
        for text in ("We need a ceramicist.", "Studio Potter\nJoin us.", "Our founder was a studio potter, who")
    )
    marked.facts = [Fact(text="ceramicist", start=10, end=20, kind="title")]
    Taxonomy(esco)([marked, first_line, prose])
    assert [ad.occupation and ad.occupation.uri for ad in (marked, first_line, prose)] == ["x:potter", "x:potter", None]


def test_the_name_follows_the_content(esco, tmp_path):
    for archive in esco.iterdir():
        zipfile.ZipFile(archive).extractall(tmp_path / "unpacked" / archive.stem)
    assert Taxonomy(tmp_path / "unpacked").name == Taxonomy(esco).name != Taxonomy(esco / "download-de.zip").name


def test_one_language_names_the_entries(esco, tagged):
    ad = tagged("Fackeln jonglieren", "Fackeln jonglieren", language="de")
    Taxonomy(esco / "download-de.zip")([ad])
    assert ad.skills[0].label == "Fackeln jonglieren"


def test_the_index_is_built_once_and_again_when_damaged(esco, cache, monkeypatch):
    builds, build = [], SkillIndex.build
    monkeypatch.setattr(SkillIndex, "build", lambda *given: builds.append(1) or build(*given))
    first = Taxonomy(esco).skills.index
    assert Taxonomy(esco).skills.index == first
    assert len(builds) == 1
    for file in cache.iterdir():
        file.write_bytes(file.read_bytes().replace(b"glaze", b"graze"))
    assert Taxonomy(esco).skills.index == first
    assert len(builds) == 2


def test_an_unwritable_cache_is_no_fault(esco, cache):
    cache.write_text("a file, not a folder")
    assert Taxonomy(esco).skills.index.entries


def test_bad_downloads(esco, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes((esco / "download-en.zip").read_bytes()[:200])
    for name, message in {"empty": "CSV format", "cut.zip": "not a zip file", "missing": "cannot read"}.items():
        with pytest.raises(InputError, match=message):
            Taxonomy(tmp_path / name)


def test_the_covering_table_names_each_concept_once():
    covered = [concept for *_, cell in rows("covering.tsv") for concept in cell.split()]
    assert len(covered) == len(set(covered))
    assert [concept for concept in covered if concept not in concepts()] == []
