"""Records spark.zstd with PySpark, without the parts of the log that describe the machine."""

import json
import subprocess
import tempfile
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

with tempfile.TemporaryDirectory() as folder:
    settings = {"eventLog.enabled": True, "eventLog.dir": folder, "eventLog.compress": False, "ui.enabled": False}
    settings |= {"driver.host": "127.0.0.1", "sql.shuffle.partitions": 4, "sql.warehouse.dir": folder}
    spark = (
        SparkSession.builder.master("local[2]").config(map={f"spark.{k}": v for k, v in settings.items()}).getOrCreate()
    )
    spark.range(10000).selectExpr("id % 100 AS customer", "id % 1000 AS age").write.parquet(f"{folder}/orders")
    recent = spark.read.parquet(f"{folder}/orders").where("age < 100")
    customers = spark.range(100).selectExpr("id AS customer", "id % 7 AS region")
    recent.join(f.broadcast(customers), "customer").groupBy("region").count().collect()
    recent.orderBy("age").collect()
    try:
        recent.selectExpr("raise_error('on purpose')").collect()
    except PySparkException as error:
        assert "on purpose" in str(error)
    spark.stop()

    lines = []
    for line in next(Path(folder).glob("eventlog*/events*")).read_text().replace(folder, "/data").splitlines():
        event = json.loads(line)
        for key in ("User", "details", "description", "modifiedConfigs", "Stage Infos", "Stage Info", "Executor Info"):
            event.pop(key, None)
        if "Properties" in event:
            event["Properties"] = {k: v for k, v in event["Properties"].items() if k == "spark.sql.execution.id"}
        for key, kept in (("Task End Reason", "Reason"), ("Job Result", "Result")):
            if key in event:
                event[key] = {kept: event[key][kept]}
        if event.get("errorMessage"):
            event["errorMessage"] = "on purpose"
        if "Environment" not in event["Event"]:
            lines.append(json.dumps(event, separators=(",", ":")) + "\n")
    subprocess.run(["zstd", "-19qfo", "spark.zstd"], input="".join(lines).encode(), check=True)
