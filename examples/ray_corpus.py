"""Predict a Parquet corpus with Ray Data: python examples/ray_corpus.py ner rows/ found/ --workers 2

With RAY_ADDRESS set, as under `ray job submit`, it uses that cluster. Otherwise it starts one on this machine.
"""

import argparse
import os
from pathlib import Path
from unittest.mock import patch

import asp_hf


def start_ray(workers: int) -> None:
    """A cluster of our own listens on loopback alone, and contacts no other machine."""
    is_local = os.environ.get("RAY_ADDRESS", "local") in ("", "local")
    if is_local:
        # Ray reads these when it is imported. Despite its name, the first keeps Ray on loopback under Linux too.
        os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
        os.environ.setdefault("RAY_DATA_PARQUET_FOOTER_NUM_ACTORS", "1")  # Each is a process, and the default is eight.
    import ray

    if not is_local:
        ray.init()
        return
    # Even with the dashboard and the statistics off, Ray's API server asks the clouds' metadata addresses where it
    # runs. No option stops that, and Ray Data does without the server.
    with patch("ray._private.node.Node.start_api_server"):
        cpus = max(os.cpu_count() or 1, workers + 1)  # Reading and writing need one too.
        ray.init("local", include_dashboard=False, num_cpus=cpus)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a bundled model, a Hub id, or a folder that every machine has")
    parser.add_argument("rows", help="a Parquet file, a folder or a URL, with a column `text`")
    parser.add_argument("output", help="a new folder")
    parser.add_argument("--labels", nargs="+", help="for a model such as open")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--gpus", type=float, default=0, help="for each worker")
    parser.add_argument("--batch-rows", type=int, default=256, help="the most rows that a worker is given at once")
    arguments = parser.parse_args()

    start_ray(arguments.workers)
    import ray.data

    model = str(Path(arguments.model).resolve()) if Path(arguments.model, "config.json").exists() else arguments.model
    rows = ray.data.read_parquet(arguments.rows).repartition(target_num_rows_per_block=arguments.batch_rows)
    found = rows.map_batches(
        asp_hf.BatchPredictor,
        fn_constructor_args=(model,),
        fn_constructor_kwargs={"labels": arguments.labels},
        batch_format="pyarrow",
        batch_size=arguments.batch_rows,
        compute=ray.data.ActorPoolStrategy(size=arguments.workers),
        num_cpus=1,
        num_gpus=arguments.gpus,
    )
    found.write_parquet(arguments.output, mode=ray.data.SaveMode.ERROR)  # By default a second run adds every row again.
    ray.shutdown()


if __name__ == "__main__":
    main()
