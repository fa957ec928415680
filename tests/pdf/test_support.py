"""Which words lie in a cited box."""

import random

from goldleaf.pdf.support import _words_inside
from goldleaf.pdf.text_layer import TextLayer
from goldleaf.pdf.words import PageText
from goldleaf.scoring.boxes import Box


def test_many_boxes_at_once_hold_the_words_that_each_holds_alone():
    rng = random.Random(0)

    def box(most):
        left, top = rng.randrange(48), rng.randrange(48)
        return Box(
            *(side / 64 for side in (left, top, left + rng.randint(1, most), top + rng.randint(1, most)))
        )

    def holds(cited, word):
        x, y = (word.left + word.right) / 2, (word.top + word.bottom) / 2
        has_middle = cited.left <= x <= cited.right and cited.top <= y <= cited.bottom
        return has_middle and word.share_inside(cited) >= 0.25

    words, cited = [box(6) for _ in range(60)], [box(16) for _ in range(300)]
    layer = TextLayer([PageText.of_words([("word", each) for each in words])] * 2)
    expected = [[60 + at for at, word in enumerate(words) if holds(each, word)] for each in cited]
    assert list(_words_inside(layer, 2, cited)) == expected
    assert 0 < expected.count([]) < len(cited)
