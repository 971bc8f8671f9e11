"""What keys cost beside reading: python -m benchmarks.keys.speed DUMP"""

import sys
import time
from pathlib import Path

from natkey_dagster.histories.dump import read_histories
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.memory import few_collections


@few_collections()
def main(dump: Path) -> None:
    started = time.process_time()
    histories = [history for page in read_histories(dump) for history in page.histories]
    targets = [PredictionTarget(h, v) for h in histories for v in h.representatives().values()]
    read = time.process_time()
    features = describe(targets)
    described = time.process_time()
    KeyModel.shipped().predict(features, len(targets))
    predicted = time.process_time()
    print(f"{len(targets):,} schema groups, {len(features):,} columns. CPU seconds:")
    print(f"reading {read - started:.2f}, describing {described - read:.2f}, ", end="")
    print(f"loading the model and predicting {predicted - described:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
