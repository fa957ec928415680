"""Size limits. Past one of them the scorer raises an error instead of running for a long time."""

from goldleaf.common.errors import PredictionError
from goldleaf.scoring.paths import Step, format_path

MAX_PAIRS = 10**10
"""Gold rows times predicted rows in one array, after forced pairs are removed."""

MAX_SEARCHED_PAIRS = 2 * 10**9
"""Pairs of rows that the sparse solver may try, before it leaves the rest to one that `MAX_PAIRS` limits."""

MAX_NESTED_VALUES = 2 * 10**9
"""Values compared while weighing pairs of rows that contain arrays."""

MAX_NEAR_VALUES = 20_000_000
"""Pairs of a gold value and a different predicted value that a tolerance or similarity lets match."""


class PairingLimitError(PredictionError):
    """Pairing would take too long. The scorer blames the prediction only if gold can pair with itself."""


def too_much_pairing(rows: tuple[Step, ...], limit: str) -> PairingLimitError:
    return PairingLimitError(
        f"Pairing the items of {format_path(rows[:-1])} would take more than {limit}, which is "
        'the limit. Split the document, or set order = "position" for that field in a rules file.'
    )
