"""The sample benchmark. This folder is a data set; `scripts/make_sample.py` writes it."""
