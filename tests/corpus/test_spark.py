"""On a real cluster: a master and two executors, each a process of its own, all on the loopback interface."""

import os
import shutil
import sys
from datetime import date
from importlib.util import find_spec

import polars as pl
import pytest

from jobsift.corpus import analyze_frame, analyze_spark
from jobsift.errors import InputError


@pytest.fixture(scope="module")
def spark(require, tmp_path_factory):
    require(find_spec("pyspark"), "pyspark")
    require(shutil.which("java") or os.environ.get("JAVA_HOME"), "Java")
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")  # these JVMs are short-lived
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.master.rest.enabled": "false",
            "spark.executor.memory": "512m",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.cores.max": "2",
            "spark.sql.warehouse.dir": str(folder),
            "spark.sql.execution.arrow.maxRecordsPerBatch": "7",
        }
        with SparkSession.builder.master("local-cluster[2,1,512]").config(map=settings).getOrCreate() as session:
            yield session


def test_spark_gives_the_records_of_a_local_frame(spark, analyzer, make_texts):
    texts = [*make_texts(58), None, "<p>Pay: €2,500 to €3,000 per month for you and your 5 years of experience.</p>"]
    rows = [(f"{number:03}", text, "mine", date(2026, 1, 2)) for number, text in enumerate(texts)]
    names = ["code", "job.description", "language", "posted"]
    frame = spark.createDataFrame(rows, "code string, `job.description` string, language string, posted date")
    expected = analyze_frame(pl.DataFrame(rows, names, orient="row"), "job.description", analyzer=analyzer)
    result = analyze_spark(frame, analyzer=analyzer)
    assert result.columns == expected.columns
    assert [row.asDict(recursive=True) for row in result.collect()] == expected.to_dicts()
    assert result.schema["skills"].dataType.elementType["optional"].dataType.typeName() == "boolean"


def test_each_worker_loads_the_model_once(spark, analyzer, make_texts):
    def loads(batches):
        import os

        import pyarrow as pa

        from jobsift.corpus.spark import _load

        for _ in batches:
            yield pa.record_batch({"pid": [os.getpid()], "loads": [_load.cache_info().misses]})

    frame = spark.createDataFrame([(text,) for text in make_texts(40)], "text string").repartition(8)
    assert analyze_spark(frame, "text", analyzer=analyzer).where("error is null").count() == 40
    workers = frame.mapInArrow(loads, "pid long, loads long").collect()
    assert len({worker.pid for worker in workers}) >= 2
    assert max(worker.loads for worker in workers) == 1


def test_a_wrong_column_is_refused_before_any_work(spark, analyzer):
    with pytest.raises(InputError, match="must name a column"):
        analyze_spark(spark.range(3), "body", analyzer=analyzer)
