import numpy as np
import pytest
from scipy.stats import false_discovery_control

from pipeline.arrays import unit
from pipeline.meaning.chance import clearest_step, false_discovery_rates, shuffle_test, summarise
from pipeline.meaning.votes import Votes


def summary_of(words, sizes):
    cells = np.repeat(np.arange(len(words) * len(sizes)), np.tile(sizes, len(words)))
    vectors = np.vstack(words).astype(np.float32)
    votes = Votes(vectors, np.ones(len(cells)), cells, np.tile(sizes, (len(words), 1)) * 10)
    return summarise(votes, vectors)


def p_values(words, sizes, periods=True):
    return shuffle_test(summary_of(words, sizes), np.array(periods))


def lopsided(rng, size):
    """Noise with one strong direction, whose shuffles are far from normal."""
    return rng.normal(size=(size, 20)) * np.r_[4, 2, np.ones(18)]


@pytest.mark.parametrize("periods", [[True, True, True], [True, False, True]])
def test_p_agrees_with_real_shuffles(periods):
    rng, sizes = np.random.default_rng(1), np.array([8, 30, 14])
    vectors = lopsided(rng, sizes.sum())
    vectors[:8, 0] += 3.5
    p = p_values([vectors], sizes, periods).p[0]

    vectors = unit(vectors)
    for _ in range(3):
        vectors = unit(vectors - vectors.mean(axis=0))
    member = np.repeat(np.eye(3), sizes, axis=1)[periods]

    def between(rows):
        sums, n = member @ rows, sizes[periods]
        return ((sums**2).sum(axis=1) / n).sum() - (sums.sum(axis=0) ** 2).sum() / n.sum()

    shuffled = np.mean(
        [between(rng.permutation(vectors)) >= between(vectors) for _ in range(20_000)]
    )
    assert 0.001 < shuffled < 0.2
    assert p == pytest.approx(shuffled, rel=0.25)


def test_unchanged_words_pass_as_often_as_chance_says_even_with_a_thin_period():
    rng, sizes = np.random.default_rng(2), np.array([50, 5, 50])
    p = p_values([lopsided(rng, 105) for _ in range(3000)], sizes).p
    assert 0.035 < (p <= 0.05).mean() < 0.065
    assert (p <= 0.01).mean() < 0.017


def test_identical_or_too_few_documents_are_not_tested():
    rng = np.random.default_rng(3)
    assert not p_values([np.ones((40, 20))], np.array([20, 20])).tested[0]
    assert not p_values([lopsided(rng, 42)], np.array([40, 2])).tested[0]


def test_false_discovery_rates_are_benjamini_and_hochbergs():
    p = np.random.default_rng(4).random(200) ** 3
    assert false_discovery_rates(p) == pytest.approx(false_discovery_control(p))


def test_a_lasting_change_is_clearer_as_a_step():
    vectors = np.random.default_rng(5).normal(size=(120, 20))
    vectors[60:, :4] += 0.6
    summary, every = summary_of([vectors], np.full(6, 20)), np.ones(6, bool)
    assert clearest_step(summary, every)[0] < shuffle_test(summary, every).p[0] / 10
