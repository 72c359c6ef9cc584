import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobsift.ad import Ad, Fact, Section, Skill
from jobsift.errors import InputError
from jobsift.training.review import read_corrections, write_tasks
from jobsift.training.review.tasks import stand_in

TEXT = "👩‍🍳 Cook 🚀\r\n\r\nYou bring 🔪 knife skills\r\nand ideally French.\r\n\r\nWe offer free meals."


def at(phrase):
    return {"start": TEXT.index(phrase), "end": TEXT.index(phrase) + len(phrase)}


def labelled(id="a"):
    ad = Ad(
        id=id,
        language="en",
        text=TEXT,
        sections=[
            Section("job", **at("👩‍🍳 Cook 🚀")),
            Section("requirements", **at("You bring 🔪 knife skills\r\nand ideally French.")),
            Section("offer", **at("We offer free meals.")),
        ],
        skills=[Skill(kind="hard", **at("knife skills")), Skill(kind="language", optional=True, **at("French"))],
        facts=[Fact(kind="title", **at("Cook")), Fact(kind="benefit", **at("free meals"))],
        meta={"town": "York"},
    )
    ad.place_spans()
    return ad


def region(part, label, **value):
    return {"from_name": part, "to_name": f"{part}_text", "type": "labels", "value": {"labels": [label], **value}}


@pytest.fixture
def submitted(tmp_path):
    """Tasks as Label Studio exports them once their predictions were submitted unchanged."""

    def make(ads, only=None):
        write_tasks(ads, tmp_path / "tasks.json", only)
        tasks = json.loads((tmp_path / "tasks.json").read_bytes())
        for number, task in enumerate(tasks, 1):
            task.update(id=number, annotations=[{"result": task["predictions"][0]["result"]}], predictions=[number])
        return tasks

    return make


@pytest.fixture
def read(tmp_path):
    def read(tasks, kinds=()):
        (tmp_path / "export.json").write_text("[\n" + ",\n".join(map(json.dumps, tasks)) + "]", encoding="utf-8")
        return read_corrections(tmp_path / "export.json", kinds)

    return read


def results(task):
    return task["annotations"][0]["result"]


def test_an_ad_comes_back_as_it_went(submitted, read):
    assert read(submitted([labelled()])).ads == [labelled()]


def test_the_models_traces_do_not_come_back(submitted, read):
    ad = labelled()
    ad.model, ad.skills[0].confidence, ad.skills[0].name = "tagger-1", 0.4, "knives"
    assert read(submitted([ad])).ads == [labelled()]


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.text(st.characters() | st.sampled_from("\r\n\0🚀")))
def test_every_way_of_counting_agrees_on_the_shown_text(text):
    shown = stand_in(text)
    assert len(text) == len(shown) == len(shown.encode("utf-16-le")) // 2
    assert not {"\r", "\0"} & set(shown)


def test_the_config_has_every_control_and_label_that_the_tasks_use(tmp_path):
    ad = labelled()
    ad.skills[0].kind = 'knives & "forks"'
    config = ElementTree.parse(write_tasks([ad], tmp_path / "tasks.json"))
    (task,) = json.loads((tmp_path / "tasks.json").read_bytes())
    for result in task["predictions"][0]["result"]:
        control = config.find(f".//Labels[@name='{result['from_name']}'][@toName='{result['to_name']}']")
        assert result["value"]["labels"][0] in [label.get("value") for label in control]
        assert config.find(f".//Text[@name='{result['to_name']}']").get("value") == "$text"


def test_corrections_are_read_without_the_spaces_around_them(submitted, read):
    (task,) = submitted([labelled()])
    results(task)[:] = [result for result in results(task) if result["value"]["text"] != "knife skills"]
    results(task).append(region("skills", "tool (optional)", text=" knife ", **at(" knife ")))
    results(task).append({"from_name": "note", "type": "textarea", "value": {"text": ["looks fine"]}})
    skill = read([task]).ads[0].skills[0]
    assert (skill.text, TEXT[skill.start : skill.end], skill.kind, skill.optional) == ("knife", "knife", "tool", True)


def test_a_section_drawn_in_two_parts_is_one(submitted, read):
    (task,) = submitted([labelled()])
    results(task)[1] = region("sections", "requirements", **at("and ideally French."))
    results(task).append(
        region(
            "sections", "requirements", text="You bring • knife skills \\nand", **at("You bring 🔪 knife skills\r\nand")
        )
    )
    assert read([task]).ads == [labelled()]


def test_only_the_corrected_part_counts_as_labelled(submitted, read):
    (sections,), (skills,) = (read(submitted([labelled()], only)).ads for only in ("sections", "skills"))
    assert (sections.sections, sections.skills, sections.facts) == (labelled().sections, None, None)
    assert skills.sections is None
    assert [span.text for span in skills.spans] == ["knife skills", "French", "Cook", "free meals"]


def test_an_ad_without_regions_has_no_skills_and_unknown_sections(submitted, read):
    (task,) = submitted([labelled()])
    results(task).clear()
    (ad,) = read([task]).ads
    assert (ad.sections, ad.skills, ad.facts) == (None, [], [])


def test_only_submitted_work_counts(submitted, read):
    untouched, skipped, twice, settled = tasks = submitted([labelled(id) for id in "abcd"])
    untouched["annotations"] = []
    skipped["annotations"][0]["was_cancelled"] = True
    twice["annotations"][0]["updated_at"] = "2026-05-02T10:00:00Z"
    twice["annotations"].append({"result": [], "updated_at": "2026-05-01T10:00:00Z"})
    settled["annotations"][0]["ground_truth"] = True
    settled["annotations"].append({"result": [], "updated_at": "2026-05-03T10:00:00Z"})
    corrections = read(tasks)
    assert corrections.ads == [labelled("c"), labelled("d")]
    assert (corrections.unfinished, corrections.repeated) == (2, 2)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (region("skills", "tool", **at("knife")), "overlap"),
        (region("sections", "offer", **at("ideally")), "overlap"),
        (region("skills", "tool", start=70, end=900), "70-900 are not within"),
        (region("skills", "tool", start=-3, end=2), "-3-2 are not within"),
        (region("skills", "tool", start="/div[1]", end=2), "Expected `int`"),
        (region("skills", "tol", **at("bring")), "unknown label 'tol'"),
        (region("sections", "tool", **at("bring")), "unknown label 'tool'"),
        (region("skills", "tool", text="ing 🔪", **at("bring")), "give 'bring', not 'ing 🔪'"),
        (region("skills", "tool", labels=[], **at("bring")), "must have one label"),
        (region("skills", "tool", **at("\r\n\r\n")), "only spaces"),
    ],
)
def test_every_bad_task_is_named_with_file_and_line(submitted, read, extra, cause):
    tasks = submitted([labelled(id) for id in "abc"])
    for task in tasks[1:]:
        results(task).append(extra)
    second, third = read(tasks).faults
    assert "export.json, line 3, task 2 (ad 'b')" in second
    assert "export.json, line 4, task 3 (ad 'c')" in third
    assert cause in second


def test_words_outside_all_sections_are_named(submitted, read):
    (task,) = submitted([labelled()])
    del results(task)[2]
    assert "'We offer free meals.' is in no section" in read([task]).faults[0]


def test_own_kinds_are_read_when_named(submitted, read):
    (task,) = submitted([labelled()])
    results(task).append(region("skills", "verb", **at("bring")))
    skill = read([task], kinds=["verb"]).ads[0].skills[0]
    assert (skill.text, skill.kind, skill.section) == ("bring", "verb", "requirements")


def test_a_changed_text_is_refused(submitted, read):
    (task,) = submitted([labelled()])
    task["data"]["text"] = "Hello. " + task["data"]["text"]
    assert "text was changed" in read([task]).faults[0]


def test_the_uncorrected_tasks_are_not_taken_for_corrections(tmp_path):
    write_tasks([labelled()], tmp_path / "tasks.json")
    with pytest.raises(InputError, match="no submitted task"):
        read_corrections(tmp_path / "tasks.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[{"text": "Cook", "skills": []}]', "not JSON-MIN"),
        (b"id,text\n1,Cook\n", "not a JSON export"),
        ('["Küche"]'.encode("cp1252"), "UTF-8"),
        (None, "cannot read"),
    ],
)
def test_another_file_gets_a_message(tmp_path, content, cause):
    if content:
        (tmp_path / "export.json").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_corrections(tmp_path / "export.json")
