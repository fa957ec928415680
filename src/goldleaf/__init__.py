"""A benchmark harness for structured extraction.

`score` judges one prediction and `grade` a data set. Names load on first use, so that importing
goldleaf, or asking the command for help, costs next to nothing.
"""

import importlib
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "GoldleafError": "errors",
    "score": "scoring.scorer",
    "Score": "scoring.result",
    "load_dataset": "datasets.load",
    "perturb": "datasets.perturb",
    "predict": "runs.predict",
    "vendors": "runs.registry",
    "grade": "analysis.grading",
    "run": "analysis.benchmark",
    "explain": "analysis.explain",
    "fields": "analysis.fields",
    "diff": "analysis.diff",
    "leaderboard": "analysis.leaderboard",
    "gate": "analysis.gate",
    "audit": "analysis.audit",
    "robustness": "analysis.robustness",
    "report": "reports.site",
    "demo": "reports.demo",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'goldleaf' has no attribute {name!r}")
    globals()[name] = value = getattr(importlib.import_module(f"goldleaf.{_HOMES[name]}"), name)
    return value
