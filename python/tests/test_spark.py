"""On real Spark, in local mode and bound to the loopback address."""

import os
import subprocess
import sys
from pathlib import Path

import decaesar.spark
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import SparkSession

CONFIG = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
    # Large enough for one Arrow batch to come back in several parts.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "100000",
}
RESULTS = ["text", "shift", "confidence", "lang"]


@pytest.fixture(scope="module")
def spark():
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    session = SparkSession.builder.config(map=CONFIG).getOrCreate()
    yield session
    session.stop()


def results(frame):
    return [row.asDict() for row in frame.orderBy("id").select(RESULTS).collect()]


def test_results_equal_the_commands(spark, messages, by_command, tmp_path):
    table = pa.table({"id": range(len(messages) + 1), "body": [*messages, None]})
    pq.write_table(table, tmp_path / "in.parquet")
    cracked = decaesar.spark.crack(spark.read.parquet(str(tmp_path / "in.parquet")), "body")
    assert cracked.columns == ["id", "body", *RESULTS]
    assert results(cracked) == [*by_command(messages, "--keys", "each"), dict.fromkeys(RESULTS)]


@pytest.mark.parametrize("large", ["false", "true"])
def test_invalid_utf_8_does_not_fail_the_job(spark, by_command, large):
    spark.conf.set("spark.sql.execution.arrow.useLargeVarTypes", large)
    raw = [b"Gur pns\xe9 bcraf ng avar", b"Wkh ihuub ohdyhv"]
    frame = spark.createDataFrame(list(enumerate(raw)), "id int, raw binary")
    cracked = decaesar.spark.crack(frame.selectExpr("id", "cast(raw as string) body"), "body")
    assert results(cracked) == by_command(raw, "--keys", "each")
    assert cracked.orderBy("id").selectExpr("cast(body as binary)").first()[0] == raw[0]
    assert results(decaesar.spark.crack(frame, "raw"))[0]["text"] == b"The caf\xe9 opens at nine"
    spark.conf.unset("spark.sql.execution.arrow.useLargeVarTypes")


def test_other_columns_options_and_models_travel(spark, root):
    frame = spark.createDataFrame([("wpso abllb", [1], {"a": 2})], ["Text", "list", "a.map"])
    model = root / "tests/fixtures/version-1.model"
    row = decaesar.spark.crack(frame, "text", prefix="plain_", model=model).first()
    assert tuple(row)[:5] == ("wpso abllb", [1], {"a": 2}, "vorn zakka", 1)
    assert row.plain_lang == "version-1"


def test_mistakes_fail_on_the_driver(spark):
    frame = spark.createDataFrame([(1, "abc")], ["id", "text"])
    for error, cause, column, options in [
        (ValueError, "id, text", "body", {}),
        (TypeError, "bigint", "id", {}),
        (ValueError, "prefix", "text", {}),
        (ValueError, "xx", "text", {"lang": "xx"}),
        (ValueError, "each", "text", {"keys": "runs"}),
    ]:
        with pytest.raises(error, match=cause):
            decaesar.spark.crack(frame, column, **options)


def test_the_example_runs_under_spark_submit(root, tmp_path):
    pq.write_table(pa.table({"body": ["Wkh ihuub ohdyhv"]}), tmp_path / "in.parquet")
    tools = Path(sys.executable).parent
    environment = {
        **os.environ,
        "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    settings = [part for name, value in CONFIG.items() for part in ("--conf", f"{name}={value}")]
    example = root / "python/examples/crack_parquet.py"
    command = [tools / "spark-submit", *settings, example, "in.parquet", "out"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert pq.read_table(tmp_path / "out")["text"].to_pylist() == ["The ferry leaves"]


@pytest.mark.parametrize("is_large", ["false", "true"])
def test_spans_and_ciphers_add_their_columns(spark, is_large):
    bodies = ["The note said that gur ohgyre oheaf gur jvyy", "R3N2IHV2aWliIG92emV2aA==", None]
    frame = spark.createDataFrame(list(enumerate(bodies)), "id int, body string")
    spark.conf.set("spark.sql.execution.arrow.useLargeVarTypes", is_large)
    try:
        spans = decaesar.spark.crack(frame, "body", spans=True).orderBy("id").collect()
        found = decaesar.spark.crack(frame, "body", cipher="auto", unwrap=True).orderBy("id")
        _, wrapped, null = found.select("text", "cipher", "key", "layers").collect()
    finally:
        spark.conf.unset("spark.sql.execution.arrow.useLargeVarTypes")
    assert [span[:3] for span in spans[0].spans] == [(19, 44, 13)]
    assert tuple(wrapped) == ("The ferry leaves", "affine", "25,25", ["base64"])
    assert (set(null), spans[2].spans) == ({None}, None)


def test_rows_lean_on_their_own_group(spark):
    said = [(7, "rn"), (8, "Xrrc gur ynzc yvg"), (7, "Wkh ihuub ohdyhv"), (8, "bx")]
    frame = spark.createDataFrame(said, ["by", "body"])
    cracked = decaesar.spark.crack(frame, "body", groups="by")
    assert {(row.by, row["shift"]) for row in cracked.collect()} == {(7, 3), (8, 13)}
