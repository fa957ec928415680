"""Value normalisation: each scalar becomes a key, and values with equal keys match.

`keys` is the entry point. Under `standard`, strings are folded (`folding`, `markup`), grouped by template
(`forms`), and read as `dates`, `numbers` or `text` by `standard` and `typed`. `conventions` and `evidence`
choose the date order and decimal mark, and `plain` has shortcuts for strings that need neither. `omni` has
the other rule set's keys, and `near` the tolerances.
"""
