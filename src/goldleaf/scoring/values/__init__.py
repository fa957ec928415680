"""Value normalisation: each scalar becomes a key, and equal keys match. `keys` is the way in."""
