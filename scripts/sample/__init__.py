"""The parts of `make_sample.py`: a module for each suite, and the typesetting that they share."""
