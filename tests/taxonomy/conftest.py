import csv
import io
import zipfile

import pytest

from jobsift.ad import Ad, Skill
from jobsift.meaning.names import Namer, concepts
from jobsift.meaning.taxonomy.wording import rows

NURSE = next(uri for name, uri, _ in rows("titles.tsv") if name == "nurse responsible for general care")
COVERING = {concept: uri for _, uri, covered in rows("covering.tsv") for concept in covered.split()}

# An invented taxonomy in ESCO's layout. A row is the URI, the ISCO code, and the labels in English and German.
SKILLS = [
    ("x:glaze", "", "glaze clay pots\nenamel earthenware", "Tontöpfe glasieren"),
    ("x:kiln", "", "maintain pottery kilns", "Töpferöfen warten"),
    ("x:zorp", "", "Zorp (computer programming)\nglaze clay pots\nspinning plates", "Zorp"),
    ("x:juggle", "", "juggle torches\nspinning plates", "Fackeln jonglieren"),
    (concepts()["project-management"].uri, "", "steering projects", "Vorhaben lenken"),
    (COVERING["react"], "", "browser frameworks", "Browser-Frameworks"),
]
OCCUPATIONS = [
    ("x:potter", "7314", "studio potter\nceramicist", "Töpfer/Töpferin"),
    ("x:pottery-manager", "1321", "pottery manager", "Töpfereileiter/Töpfereileiterin"),
    ("x:bugler", "310", "army bugler", "Hornist/Hornistin"),
    (NURSE, "2221", "general nurse", "Krankenpfleger/Krankenpflegerin"),
]
GROUPS = [("x:crafts", "", "crafts", "Handwerk")]


def _table(header, lines):
    file = io.StringIO()
    csv.writer(file).writerows([header, *lines])
    return file.getvalue()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JOBSIFT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def esco(tmp_path):
    """A folder with one zip a language."""
    folder = tmp_path / "esco"
    folder.mkdir()
    for column, language in enumerate(["en", "de"], 2):
        with zipfile.ZipFile(folder / f"download-{language}.zip", "w") as archive:
            for name, entries in {"skills": SKILLS, "occupations": OCCUPATIONS, "skillGroups": GROUPS}.items():
                lines = [(entry[0], entry[1], *entry[column].partition("\n")[::2]) for entry in entries]
                header = ["conceptUri", "iscoGroup", "preferredLabel", "altLabels"]
                archive.writestr(f"{name}_{language}.csv", _table(header, lines))
            relations = [("x:glaze", "x:kiln"), ("x:kiln", "x:crafts"), ("x:zorp", "x:juggle"), ("x:juggle", "x:zorp")]
            archive.writestr(
                f"broaderRelationsSkillPillar_{language}.csv", _table(["conceptUri", "broaderUri"], relations)
            )
    return folder


@pytest.fixture
def tagged():
    """An ad as the tagger and the names leave it, with these phrases as its skills."""

    def build(text, *phrases, kind="hard", language="en", **meta):
        skills = [Skill(start=text.index(one), end=text.index(one) + len(one), kind=kind) for one in phrases]
        ad = Ad(text=text, language=language, skills=skills, facts=[], meta=meta)
        Namer()(ad)
        return ad

    return build
