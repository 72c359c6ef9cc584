import numpy as np
import pandas as pd
import polars as pl
import pytest

from jobsift.corpus import analyze_frame
from jobsift.errors import InputError

ADDED = ["format", "model", "language", "text", "sections", "skills", "facts", "occupation", "error"]


def fields(ad):
    return {name: ad.to_dict()[name] for name in ADDED}


def records(frame):
    if isinstance(frame, pl.DataFrame):
        return frame.to_dicts()
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


@pytest.fixture(params=[pl.DataFrame, pd.DataFrame], ids=["polars", "pandas"])
def frame_of(request):
    return request.param


def test_a_frame_keeps_its_columns_and_gains_the_records(frame_of, analyzer, make_texts):
    texts = make_texts(3)
    frame = frame_of({"code": ["007", "008", "009"], "description": texts})
    result = analyze_frame(frame, analyzer=analyzer)
    assert type(result) is type(frame)
    assert list(frame.columns) == ["code", "description"]
    assert records(result) == [row | fields(analyzer(row["description"])) for row in records(frame)]


def test_missing_text_gives_an_error_row_and_markup_is_cleaned(frame_of, analyzer):
    frame = frame_of({"text": [None, "<p>You know <b>Python</b> and SQL.</p>"]})
    empty, full = records(analyze_frame(frame, "text", analyzer=analyzer))
    assert (empty["skills"], "no text" in empty["error"]) == (None, True)
    assert (list(full), full["text"], full["error"]) == (ADDED, "You know Python and SQL.", None)


def test_a_column_with_a_fields_name_is_kept_under_another(frame_of, analyzer, make_texts):
    frame = frame_of({"body": make_texts(1), "Language": ["Deutsch"], "skills": ["x"], "meta_skills": ["y"]})
    (row,) = records(analyze_frame(frame, "body", analyzer=analyzer))
    assert (row["language"], row["meta_Language"], row["meta_meta_skills"], row["meta_skills"]) == (
        "de",
        "Deutsch",
        "x",
        "y",
    )


def test_several_columns_make_one_text(frame_of, analyzer):
    frame = frame_of({"tasks": ["You plan the work."], "profile": ["You know SQL."]})
    (row,) = records(analyze_frame(frame, ["tasks", "profile"], analyzer=analyzer))
    assert row["text"] == "You plan the work.\n\nYou know SQL."


def test_the_text_column_is_found_below_many_empty_rows(frame_of, analyzer, make_texts):
    frame = frame_of({"place": ["Bern"] * 302, "inserat": ["-"] * 300 + make_texts(2)})
    assert [row["text"] for row in records(analyze_frame(frame, analyzer=analyzer))[-2:]] == make_texts(2)


def test_duplicates_refer_to_an_id_or_the_position(frame_of, analyzer, make_texts):
    frame = frame_of({"ref no": ["a", "b", "c"], "text": [*make_texts(2), make_texts(2)[1]]})
    for id, expected in [("ref no", "b"), (None, "1")]:
        rows = records(analyze_frame(frame, analyzer=analyzer, id=id, duplicates=True))
        assert [row["duplicate_of"] for row in rows] == [None, None, expected]


def test_an_empty_frame_gains_the_columns(frame_of, analyzer):
    result = analyze_frame(frame_of({"body": ["x"]}).head(0), "body", analyzer=analyzer)
    assert (len(result), list(result.columns)) == (0, ["body", *ADDED])


def test_pandas_keeps_its_index_types_and_numbered_columns(analyzer, make_texts):
    frame = pd.DataFrame({0: make_texts(3), "day": pd.to_datetime(["2026-01-01", None, "2026-01-03"])}, index=[9, 2, 9])
    result = analyze_frame(frame, analyzer=analyzer)
    pd.testing.assert_frame_equal(result[[0, "day"]], frame)
    assert result["text"].tolist() == make_texts(3)


def test_workers_give_the_same_frame(analyzer, make_texts, small_chunks):
    frame = pl.DataFrame({"job": [{"description": text, "place": "Graz"} for text in make_texts(40)]})
    result = analyze_frame(frame, analyzer=analyzer, jobs=2)
    assert result["text"].to_list() == make_texts(40)
    assert result.equals(analyze_frame(frame, analyzer=analyzer, jobs=1))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (["an ad"], "got list"),
        (pl.LazyFrame({"text": ["an ad"]}), "got LazyFrame"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "different names"),
        (pl.DataFrame({"place": ["Bern"], "pay": [5]}), "no ad text"),
    ],
)
def test_what_cannot_be_analysed_is_refused(analyzer, frame, message):
    with pytest.raises(InputError, match=message):
        analyze_frame(frame, analyzer=analyzer)


def test_pandas_cells_may_hold_arrays_tuples_and_any_dict(analyzer, make_texts):
    texts = make_texts(2)
    parts = [np.array(texts[0].split("\n")), tuple(texts[1].split("\n"))]
    frame = pd.DataFrame({"description": parts, "scores": [np.array([1, 2]), None], "codes": [{1: "a"}, {2: "b"}]})
    assert list(analyze_frame(frame, analyzer=analyzer)["text"]) == texts


@pytest.mark.parametrize("column", [0, 1])
def test_a_pandas_column_may_be_named_by_a_number(analyzer, make_texts, column):
    texts = make_texts(2)
    assert list(analyze_frame(pd.DataFrame([texts]), column, analyzer=analyzer)["text"]) == [texts[column]]
