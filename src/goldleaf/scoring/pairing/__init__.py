"""Pairing the items of arrays optimally: most matched values first, then most shared paths.

`engine` leads. It describes rows as sets of tokens (`bags`), peels off the pairs that are forced
(`forced`), orders what is left by content (`content`), weighs it (`weights`) and solves it exactly
(`hungarian`, sped up by `twins`; or `sequence`, where order counts).
"""
