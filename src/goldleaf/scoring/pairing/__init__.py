"""Optimal pairing of array items: most matched values first, then most shared paths.

`engine` is the entry point. It describes rows as sets of `tokens`, takes out the `forced` pairs, sorts the
rest by `content`, and solves the assignment exactly, with nested rows left to `weighing`:

- Many `small` problems are solved at once.
- A `large` one has its `weights` computed a block at a time. The solver is `hungarian`, starting from
  `identical_rows` or a `warm_start`, or else `sequence` where order counts.
- Where even that would be slow, a `finder` gets the few pairs that matter from a `join`. The `sparse` solver
  pairs the rows that are not `settled`, and `anchors` cut a sequence into short ones.
"""
