"""The two rule sets, `standard` and `omni`. Every difference between them is a member of `RuleSet`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from typing import Any

from goldleaf.scoring.input import metadata
from goldleaf.scoring.rules import Base
from goldleaf.scoring.schema.nodes import OmniNode, SchemaNode
from goldleaf.scoring.values.conventions import FieldConventions
from goldleaf.scoring.values.folding import shows_nothing
from goldleaf.scoring.values.interning import Contents, Key, Reader, Scalar
from goldleaf.scoring.values.numbers import plain
from goldleaf.scoring.values.omni_columns import OmniReader
from goldleaf.scoring.values.standard import StandardReader


class RuleSet(ABC):
    name: Base
    node_class: type[SchemaNode]
    uses_declared_types: bool
    """Whether the schema's types and enums affect how a value is read."""
    skips_open_maps: bool
    """Whether objects with `additionalProperties` are left out on both sides."""
    unwraps_leniently: bool
    """Whether an object that cannot be unwrapped is scored as it is, instead of being refused."""
    repacks: bool
    """Whether a predicted value is converted to the expected kind, such as a lone row to a list."""
    pairs_cells_by_position: bool
    """Whether the items of a tuple, or of an array directly inside an array, pair by index."""
    opens_gold_envelopes: bool
    sidecar_needs_field: bool
    """Whether `total_meta` is metadata only in an object that also has `total`."""
    has_shortcuts: bool
    """Whether `values.plain` applies, and two texts that differ only in ASCII case match."""
    empty_accuracy: float
    """The accuracy of a document in which neither side has a value."""
    undefined_ratio: float | None
    """Precision, recall or F1 when its denominator is zero."""

    @abstractmethod
    def is_blank(self, value: Scalar) -> bool: ...

    @abstractmethod
    def is_envelope(self, item: dict[str, Any], field_names: Collection[str]) -> bool:
        """Whether an object is a value with metadata. `field_names` are the keys in gold or the schema."""

    @abstractmethod
    def sidecars(self, gold_names: set[str], pred_names: set[str], node: SchemaNode) -> dict[str, str]:
        """The predicted keys that hold metadata, such as `total_meta`, each with the field it describes."""

    @abstractmethod
    def _reader(self, field: FieldConventions, contents: Contents) -> Reader: ...

    def reader(self, field: FieldConventions, contents: Contents) -> Reader:
        """The reader that turns this field's values into keys."""
        if field.values.rule.read_as == "exact":
            return _ExactReader(contents.texts, self.is_blank)
        return self._reader(field, contents)

    def root_value(self, document: Any) -> Any:
        """The part of a gold or predicted document that is scored."""
        return document


class _Standard(RuleSet):
    name = "standard"
    node_class = SchemaNode
    uses_declared_types = repacks = pairs_cells_by_position = has_shortcuts = True
    skips_open_maps = unwraps_leniently = opens_gold_envelopes = sidecar_needs_field = False
    empty_accuracy, undefined_ratio = 1.0, None

    def is_blank(self, value: Scalar) -> bool:
        """None, NaN, or text with no visible character."""
        if isinstance(value, str):
            text = value.strip()
            return not text or (not "!" <= text[0] <= "~" and shows_nothing(text))
        return value is None or value != value

    def is_envelope(self, item: dict[str, Any], field_names: Collection[str]) -> bool:
        return metadata.is_envelope(item, field_names)

    def sidecars(self, gold_names: set[str], pred_names: set[str], node: SchemaNode) -> dict[str, str]:
        if pred_names <= gold_names or not (found := metadata.sidecars(pred_names - gold_names)):
            return {}
        known = {"", *gold_names, *pred_names, *node.names}
        return {
            name: of for name, of in found.items() if of in known and not metadata.is_entry(name, of, node)
        }

    def _reader(self, field: FieldConventions, contents: Contents) -> Reader:
        return StandardReader(contents, field)


class _Omni(RuleSet):
    """Scores as omni-extract-bench 1.0.0 does."""

    name = "omni"
    node_class = OmniNode
    uses_declared_types = repacks = pairs_cells_by_position = has_shortcuts = False
    skips_open_maps = unwraps_leniently = opens_gold_envelopes = sidecar_needs_field = True
    empty_accuracy, undefined_ratio = 0.0, 0.0

    def is_blank(self, value: Scalar) -> bool:
        return not value.strip() if isinstance(value, str) else value is None

    def is_envelope(self, item: dict[str, Any], field_names: Collection[str]) -> bool:
        return metadata.is_omni_envelope(item)

    def sidecars(self, gold_names: set[str], pred_names: set[str], node: SchemaNode) -> dict[str, str]:
        return metadata.sidecars(pred_names, metadata.OMNI_SIDECARS)

    def root_value(self, document: Any) -> Any:
        """A document that is only an envelope around a scalar or a list counts as empty."""
        inner = document
        while isinstance(inner, dict) and metadata.is_omni_envelope(inner):
            inner = inner["value"]
        return document if inner is document or isinstance(inner, dict) else None

    def _reader(self, field: FieldConventions, contents: Contents) -> Reader:
        if field.values.rule.read_as:
            return _OmniBlanks(contents.texts, StandardReader(contents, field))
        return OmniReader(contents.texts, field.values.rule)


RULE_SETS: dict[str, RuleSet] = {"standard": _Standard(), "omni": _Omni()}


class _ExactReader:
    """For `as = "exact"`. A string is its own key, and a JSON number is its digits, so 5 equals 5.0."""

    def __init__(self, texts: list[str], is_blank: Callable[[Scalar], bool]) -> None:
        self._is_blank = is_blank
        self.keys = ["" if is_blank(text) else text for text in texts]

    def rereadings(self) -> Mapping[str, Key]:
        return {}

    def json_number_key(self, number: float) -> Key:
        if isinstance(number, float) and not math.isfinite(number):
            return "" if self._is_blank(number) else str(number)
        return plain(number).removesuffix(".0")

    def keeps_short_numbers(self, largest: float) -> bool:
        return False


class _OmniBlanks:
    """For the `as` setting under `omni`: the keys of `standard`, except that only whitespace is blank."""

    def __init__(self, texts: list[str], reader: StandardReader) -> None:
        self._reader = reader
        self.keys = [text.strip() if key == "" else key for key, text in zip(reader.keys, texts, strict=True)]

    def rereadings(self) -> Mapping[str, Key]:
        return self._reader.rereadings()

    def json_number_key(self, number: float) -> Key:
        return self._reader.json_number_key(number) if number == number else "nan"

    def keeps_short_numbers(self, largest: float) -> bool:
        return self._reader.keeps_short_numbers(largest)
