"""Results as columns of a Spark DataFrame, computed on the executors from Arrow batches."""

import pickle
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from jobsift.analyzer import Analyzer
from jobsift.corpus.chunks import make_chunks
from jobsift.corpus.columns import SEARCH_ROWS, SLICE_ROWS, Layout, analyze_to_frame, table_rows
from jobsift.corpus.stream import TextColumns, column_names
from jobsift.errors import InputError, ModelError, needs_extra
from jobsift.files.schema import to_frame

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame


def analyze_spark(frame: "DataFrame", text: TextColumns = None, *, analyzer: Analyzer | None = None) -> "DataFrame":
    """The same rows, with the columns that `analyze_frame` adds. Like any transformation, it runs when it is used.

    Args:
        frame: A Spark DataFrame with one ad in each row.
        text: The column or columns that hold the ad. By default they are found from the first rows, if that is clear.
        analyzer: In place of the default one. Its model and taxonomy must lie at the same paths on every executor.
    """
    with needs_extra("spark", "Analysing a Spark DataFrame"):
        from pyspark.sql import DataFrame
        from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
        from pyspark.sql.types import StructField, StructType

        results = to_frame([]).to_arrow().schema
    if not isinstance(frame, DataFrame):
        raise InputError(f"frame must be a Spark DataFrame, got {type(frame).__name__}")
    # Looking at rows starts a job, and a stream has none to look at, so named columns are taken on trust.
    named = (names := column_names(text)) and set(names) <= set(frame.columns)
    sample = [] if named else [row.asDict(recursive=True) for row in frame.take(SEARCH_ROWS)]
    layout = Layout.choose(frame.columns, sample, text)
    added = StructType([from_arrow_schema(results)[name] for name in layout.added])
    kept = [
        StructField(layout.kept[field.name], field.dataType, field.nullable, field.metadata)
        for field in frame.schema
        if field.name in layout.kept
    ]
    analyzer = analyzer or Analyzer()
    run = partial(
        _analyze_batches, pickle.dumps(analyzer), analyzer.name, frame.columns, layout, to_arrow_schema(added)
    )
    # mapInArrow trips over a dot in a column's name, so the columns travel under their numbers.
    numbered = frame.toDF(*(f"column{number}" for number in range(len(frame.columns))))
    return numbered.mapInArrow(run, StructType([*kept, *added]))


def _analyze_batches(
    recipe: bytes, model: str, names: list[str], layout: Layout, added: "pa.Schema", batches: Iterable["pa.RecordBatch"]
) -> Iterator["pa.RecordBatch"]:
    import pyarrow as pa

    analyzer = _load(recipe, model)
    for numbered in batches:
        batch = numbered.rename_columns(names)
        # Spark's batches have thousands of rows. Chunks keep the Python objects of only a few in memory.
        starts = range(0, batch.num_rows, SLICE_ROWS)
        records = (row for start in starts for row in batch.slice(start, SLICE_ROWS).select(layout.read).to_pylist())
        done = 0
        for chunk in make_chunks(table_rows(layout, records)):
            results = analyze_to_frame(analyzer, chunk.rows).select(layout.added).to_arrow().cast(added)
            kept = batch.slice(done, len(chunk.rows)).select(list(layout.kept))
            done += len(chunk.rows)
            yield pa.RecordBatch.from_arrays(
                [*kept.columns, *(column.combine_chunks() for column in results.columns)],
                [*layout.kept.values(), *layout.added],
            )


@lru_cache(maxsize=2)
def _load(recipe: bytes, name: str) -> Analyzer:
    """Spark keeps its Python workers from task to task, so each loads the model once."""
    analyzer: Analyzer = pickle.loads(recipe)
    if analyzer.name != name:
        raise ModelError(f"the driver has the model {name} and this executor {analyzer.name}: install the same on both")
    return analyzer
