"""What the language models share: one prompt, token prices, and a way round a refused schema."""

import json
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

from goldleaf.errors import GoldleafError
from goldleaf.runs.adapter import Failure, FailureKind, Task, Usage, option
from goldleaf_vendors.common.hosted import Hosted
from goldleaf_vendors.common.replies import complaint, string, without_none
from goldleaf_vendors.common.schema.rewrites import Rewrite, as_given

INSTRUCTIONS = (
    "Extract the data that this JSON Schema describes from the document. Include every row of every list. "
    "Where the document does not give a value, use null or leave the field out; do not guess. "
    "Reply with the JSON alone."
)
UNENFORCED = "The schema was given in the prompt alone, and not enforced."
# The one key ever added to a stored reply: only the call itself can tell that the schema was refused.
ROUTE_KEY = "goldleaf_note"


@dataclass(frozen=True)
class LanguageModel(Hosted):
    """A model that is shown the document and the schema, and writes JSON."""

    model: str = option("", "The model's name.")
    max_output_tokens: int | None = option(
        None, "The longest answer, thinking included. By default, the model's own."
    )
    temperature: float | None = option(None, "Sent only if set, since many models reject it.")
    enforce: bool = option(
        True, "Have the API hold the answer to the schema, which is in the prompt either way."
    )
    extra: dict[str, Any] | None = option(None, "Fields to add to the request, or null to drop.")
    input_price: float | None = option(
        None, "USD a million input tokens, to work out cost.", affects_answer=False
    )
    output_price: float | None = option(None, "USD a million output tokens.", affects_answer=False)

    @abstractmethod
    def enforceable(self, schema: dict[str, Any]) -> Rewrite:
        """The schema as the API can enforce it, or an UNSUPPORTED Failure."""

    def check(self) -> None:
        super().check()
        if not self.model.strip():
            raise GoldleafError("The model's name is empty. Pass --set model=NAME.")
        if (self.input_price is None) != (self.output_price is None):
            raise GoldleafError("Cost needs both prices. Set input_price and output_price, or neither.")
        if self.max_output_tokens is not None and self.max_output_tokens < 1:
            raise GoldleafError(f"max_output_tokens is {self.max_output_tokens}. Set it to 1 or more.")

    def ask(self, schema: dict[str, Any]) -> Rewrite:
        if not self.enforce:
            return replace(as_given(schema), notes=(UNENFORCED,))
        try:
            return self.enforceable(schema)
        except Failure as failure:
            return replace(as_given(schema), notes=(f"{UNENFORCED} {failure}",))

    def is_enforced(self, task: Task) -> bool:
        return not self.ask(task.schema).notes

    def notes(self, body: dict[str, Any]) -> tuple[str, ...]:
        return (string(body[ROUTE_KEY]),) if ROUTE_KEY in body else ()

    def with_extra(self, request: dict[str, Any]) -> dict[str, Any]:
        """The request with the user's own fields merged in, and no field that is None."""
        return _merged(without_none(request), self.extra or {})

    def priced(
        self, input_tokens: int | None, output_tokens: int | None, model: Any, cost: float | None = None
    ) -> Usage:
        """Usage in tokens. The cost is the vendor's if it gave one, and otherwise from the user's prices."""
        pairs = ((input_tokens, self.input_price), (output_tokens, self.output_price))
        costs = [tokens * price / 1e6 for tokens, price in pairs if tokens is not None and price is not None]
        if cost is None and len(costs) == len(pairs):
            cost = sum(costs)
        return Usage(
            cost, None if cost is None else "USD", input_tokens, output_tokens, model=string(model) or None
        )

    def post_with_fallback(
        self, task: Task, path: str, enforced: dict[str, Any], plain: dict[str, Any]
    ) -> tuple[Any, dict[str, str]]:
        """The reply's body, and what to add to it.

        The largest schema that these APIs can enforce is unpublished. A request refused for that reason
        was not billed, so it is sent once more with the schema in the prompt alone.
        """
        api, note = self.api(task), {}
        if self.is_enforced(task):
            response = api.call("POST", path, self.with_extra(enforced), allow=(400,))
            if response.status != 400:
                return response.body, {}
            if not response.mentions("schema|grammar|union type|optional param|too many states"):
                raise api.failure(response)
            note = {ROUTE_KEY: f"{UNENFORCED} The API refused it: {complaint(response.body)}"}
        return api.call("POST", path, self.with_extra(plain)).body, note


def prompt(task: Task) -> str:
    return f"{INSTRUCTIONS}\n\n{json.dumps(task.sent_schema, ensure_ascii=False, separators=(',', ':'))}"


def stopped(kind: FailureKind, reason: Any) -> Failure:
    """The Failure for a model that did not finish its answer."""
    what = {FailureKind.CUT_OFF: "The answer was cut off", FailureKind.REFUSED: "The model refused"}
    return Failure(kind, f"{what.get(kind, 'The model failed')}: {complaint(reason)}")


def _merged(request: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    merged = dict(request)
    for name, value in extra.items():
        if value is None:
            merged.pop(name, None)
        elif isinstance(value, dict) and isinstance(merged.get(name), dict):
            merged[name] = _merged(merged[name], value)
        else:
            merged[name] = value
    return merged
