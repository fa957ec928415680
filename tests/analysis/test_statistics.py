import numpy as np
import pytest
from scipy import stats

from goldleaf.analysis.statistics import holm, mean_interval, paired, paired_all, ratio_intervals

# Each draws scores of a given shape, and has a known mean.
POPULATIONS = {
    "symmetric": (lambda random, size: random.beta(40, 10, size), 0.8),
    "skewed": (lambda random, size: random.beta(5, 1, size), 5 / 6),
    "very skewed": (lambda random, size: random.beta(8, 0.6, size), 8 / 8.6),
    "mostly perfect": (
        lambda random, size: np.maximum(random.random(size) < 0.6, random.beta(4, 1, size)),
        0.92,
    ),
    "a fifth fail": (lambda random, size: (random.random(size) > 0.2) * random.beta(9, 1, size), 0.72),
}


@pytest.mark.parametrize("population", POPULATIONS)
@pytest.mark.parametrize("documents", [24, 30])
def test_intervals_cover_about_95_percent(population, documents):
    draw, mean = POPULATIONS[population]
    samples = draw(np.random.default_rng(documents), (1000, documents))
    intervals = ratio_intervals(samples, np.ones(documents))
    assert 0.925 <= np.mean([low <= mean <= high for low, high in intervals]) <= 0.985


def test_intervals_of_differences_cover_about_95_percent_despite_rare_failures():
    random = np.random.default_rng(0)
    first, second = random.beta(12, 1, (2, 1000, 28)) * (random.random((2, 1000, 28)) > 0.05)
    intervals = ratio_intervals(first - second, np.ones(28), bounds=(-1, 1))
    assert 0.925 <= np.mean([low <= 0 <= high for low, high in intervals]) <= 0.985


def test_the_interval_of_a_ratio_equals_a_plain_studentised_bootstrap():
    random = np.random.default_rng(1)
    rows = random.integers(1, 50, 80)
    right = random.binomial(rows, random.beta(6, 2, 80))

    def ratio_and_error(right, rows):
        ratio = right.sum() / rows.sum()
        return ratio, np.sqrt(((right - ratio * rows) ** 2).sum()) / rows.sum()

    ratio, error = ratio_and_error(right, rows)
    resampled = [ratio_and_error(right[drawn], rows[drawn]) for drawn in random.integers(80, size=(4000, 80))]
    pivots = np.quantile([(each - ratio) / spread for each, spread in resampled], [0.975, 0.025])
    assert ratio_intervals([right], rows)[0] == pytest.approx(ratio - pivots * error, abs=0.25 * error)


def test_a_large_sample_agrees_with_students_interval():
    scores = np.random.default_rng(2).beta(5, 2, 2000)
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    assert mean_interval(scores) == pytest.approx(expected, abs=0.001)
    assert mean_interval(scores) == mean_interval(scores)


def test_higher_confidence_widens_the_interval():
    scores = np.random.default_rng(3).beta(5, 2, 50)
    (low, high), (lower, higher) = mean_interval(scores, 0.9), mean_interval(scores, 0.99)
    assert lower < low < scores.mean() < high < higher


def test_edge_cases_of_the_interval():
    assert mean_interval([0.7]) == (0, 1)
    assert mean_interval([1, 1, 1]) == (1, 1)
    low, high = mean_interval([1] * 23 + [0])
    assert low == pytest.approx(stats.binomtest(23, 24).proportion_ci().low, abs=0.01)
    assert 23 / 24 < high <= 1


def test_a_system_against_its_own_copy():
    for documents in (1, 5, 100):
        scores = np.random.default_rng(4).random(documents)
        result = paired(scores, scores)
        assert (result.p, result.difference, result.ties) == (1, 0, documents)


@pytest.mark.parametrize(("documents", "tolerance"), [(9, 1e-12), (15, 0.015)])
def test_p_agrees_with_scipys_exact_permutation_test(documents, tolerance):
    first, second = np.random.default_rng(5).random((2, documents)).round(1)
    expected = stats.permutation_test(
        (first - second,), np.mean, permutation_type="samples", n_resamples=np.inf
    )
    assert paired(first, second).p == pytest.approx(expected.pvalue, abs=tolerance)


def test_p_is_never_zero():
    result = paired(np.ones(100), np.zeros(100))
    assert 0 < result.p < 0.001
    assert (result.wins, result.ties, result.losses) == (100, 0, 0)


def test_equal_systems_are_called_different_at_most_about_5_percent_of_the_time():
    random, alarms = np.random.default_rng(6), 0
    for _ in range(200):
        a, b, c = random.beta(5, 1, 30) * random.beta(8, 1, (3, 30))
        alarms += min(holm([each.p for each in paired_all([a - b, a - c, b - c])])) < 0.05
    assert alarms <= 15


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
