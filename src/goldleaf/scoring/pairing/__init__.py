"""Pairing the items of arrays optimally: most matched values first, then most shared paths.

`engine` leads. It describes rows as sets of tokens (`bags`), peels off the pairs that are forced
(`forced`), orders what is left by content (`content`), and solves it exactly: many `small` problems at
once, or one `large` one, with `weights` worked out as needed and a head start from `twins` or
`favourites`. The solvers are `hungarian`, and `sequence` where order counts.
"""
