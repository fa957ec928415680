"""Time one scorer: python timed.py SCORER CASES. It runs in the scorer's own environment.

CASES has a line of JSON for each document: [prediction, gold, schema]. Parsing and imports are not timed.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ENOUGH_SECONDS = 1.0
MOST_ROUNDS = 300


def scorer(name: str) -> Callable[[Any, Any, Any], Any]:
    """A function of prediction, gold and schema. It returns [matched, total] where those are comparable."""
    if name == "llama":
        from extract_bench.evaluation.metrics.extract import unified_evidence_metric as llama

        def run_llama(pred: Any, gold: Any, schema: Any) -> None:
            llama.compute_unified_evidence_metrics(gold, pred, [], None, schema)

        return run_llama
    if name == "reference":
        import omni_extract_bench

        return lambda *case: list(map(omni_extract_bench.score(*case).get, ("matched", "total")))
    from goldleaf import score

    return lambda *case: [(result := score(*case, name)).matched, result.total]


def main(name: str, cases: str) -> None:
    score = scorer(name)
    rows = {"type": "array", "items": {"type": "object", "properties": {"a": {"type": "string"}}}}
    score({"rows": [{"a": "1"}]}, {"rows": [{"a": "2"}]}, {"type": "object", "properties": {"rows": rows}})
    rounds: list[float] = []
    while sum(rounds) < ENOUGH_SECONDS and len(rounds) < MOST_ROUNDS:
        spent, counts = 0.0, []
        with Path(cases).open("rb") as lines:
            for line in lines:
                case = json.loads(line)
                start = time.process_time()
                counts.append(score(*case))
                spent += time.process_time() - start
                del case
        rounds.append(spent)
    print(json.dumps({"seconds": sorted(rounds)[len(rounds) // 2], "counts": counts}))


if __name__ == "__main__":
    main(*sys.argv[1:])
