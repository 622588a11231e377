"""Period vectors in one space, from one model of the whole archive. See docs/methods.md.

A word's contexts in a period are mapped into the model's space. A period borrows the contexts of
another only as far as the two cannot be told apart, so noise is smoothed and change is not.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Floats, Ints, unit
from pipeline.meaning.votes import MOST_USES, Votes

ANCHOR_WEIGHT = 0.7
CONTRAST = 0.6  # how far a period's departure from the whole archive is extended
_FREE_DIMENSIONS = 0.6  # the share of dimensions that vary independently
_CORRELATIONS = (0.9, 0.7, 0.4, 0.0)  # between the two meanings, if they differ
_ODDS_OF_SAME = 0.5
_BURSTINESS = 2.0  # variance of a count, over that of a Poisson count


@dataclass(frozen=True)
class Space:
    contexts: Floats  # what each word adds to the context of its neighbours in the text
    anchors: Floats  # the whole-archive model
    baselines: Floats  # periods x dimensions: the context that all words have then
    projection: Floats  # from contexts to anchors
    balance: Floats  # evens out the few directions that would dominate every similarity
    noise: Floats  # one number: the usual squared error of one projected use
    sizes: Ints  # words in each period

    def projected(self, votes: Votes) -> Floats:
        """In the model's space, without the drift in style or OCR that a period's words share."""
        return (votes.vectors - self.baselines[votes.periods]) @ self.projection


@dataclass(frozen=True)
class Meanings:
    vectors: Floats  # entries x (periods, then the whole archive) x dimensions
    own: Floats  # entries x periods: the share of a vector's evidence that is from its period


def fit(contexts: Floats, anchors: Floats, sample: Votes, rows: Ints, sizes: Ints) -> Space:
    """Learns the space from the votes of some well-attested words, `rows`."""
    overall = _overall(sample)
    centre = overall.mean(axis=0)
    features = (overall - centre).astype(np.float64)
    weighted = features * np.log1p(sample.uses.sum(axis=1))[:, None]
    projection = _power(weighted.T @ features, -1) @ (weighted.T @ anchors[rows]).astype(np.float32)
    entries, error = sample.cells // sample.uses.shape[1], 0.0
    for part in np.array_split(np.arange(len(entries)), 100):
        errors = (sample.vectors[part] - overall[entries[part]]) @ projection
        error += float(sample.weights[part] @ np.einsum("ij,ij->i", errors, errors))
    return Space(
        contexts,
        anchors,
        baselines=(centre + drift(sample)).astype(np.float32),
        projection=projection,
        balance=_power(anchors.T @ anchors, -0.25),
        noise=np.array(error / len(entries) + 1e-9, np.float32),
        sizes=sizes,
    )


def _overall(votes: Votes) -> Floats:
    means: Floats = votes.total(votes.vectors).sum(axis=1) / votes.support.sum(axis=1)[:, None]
    return means


def drift(votes: Votes) -> Floats:
    """How the contexts of all words alike differ in each period."""
    support = votes.support[..., None]
    shifts = votes.total(votes.vectors) / np.maximum(support, 1e-6) - _overall(votes)[:, None]
    # No word has more than a modest say, and a thin period is not corrected by its own noise.
    say = np.minimum(support, 50)
    # Among few words, their own changes do not cancel out, and would be charged to all the rest.
    shared: Floats = (say * shifts).sum(axis=0) / (say.sum(axis=0) + 1000) * min(len(say) / 1000, 1)
    return shared


def meanings(space: Space, votes: Votes, anchors: Floats) -> Meanings:
    """`anchors` has a row for each entry of the votes; it is zero for a phrase."""
    projected = space.projected(votes)
    support = np.maximum(votes.support, 1e-3)
    means = votes.total(projected) / support[..., None]
    products = means @ means.transpose(0, 2, 1)

    squares = votes.total(np.einsum("ij,ij->i", projected, projected))
    scatter = (squares - support * np.einsum("epp->ep", products)).sum(axis=1)
    freedom = np.maximum(votes.documents - 1, 0).sum(axis=1)
    noise = (np.maximum(scatter, 0) + 5 * space.noise) / (freedom + 5)

    rates = support * np.maximum(votes.uses / MOST_USES, 1) / space.sizes
    odds = _context_odds(products, support, noise, means.shape[2]) + _rate_odds(rates, support)
    same = 0.5 + 0.5 * np.tanh((odds + np.log(_ODDS_OF_SAME)) / 2)
    np.einsum("epp->ep", same)[:] = 1
    borrowed = (same * support[:, None, :]).astype(np.float32)
    evidence = borrowed.sum(axis=2)

    pooled = unit(borrowed @ means)
    whole = unit(support[:, None, :] @ means)
    # The anchor knows every period, so it has a say only where all of them agree.
    agreement = (evidence / support.sum(axis=1, keepdims=True)) ** 4
    anchor = ANCHOR_WEIGHT * anchors[:, None, :]
    periods = unit(pooled + CONTRAST * (pooled - whole)) + agreement[..., None] * anchor
    vectors = unit(np.concatenate([periods, whole + anchor], axis=1) @ space.balance)
    return Meanings(vectors, support / evidence)


def _context_odds(products: Floats, support: Floats, noise: Floats, dimensions: int) -> Floats:
    """Log likelihood ratio, for each pair of periods, that one meaning gave both contexts."""
    products = products.astype(np.float64)
    lengths, errors = np.einsum("epp->ep", products), noise[:, None] / support
    signal = ((lengths - errors) * support).sum(axis=1) / support.sum(axis=1)
    signal = np.maximum(signal, 0.01 * noise)[:, None, None]
    first, second = signal + errors[:, :, None], signal + errors[:, None, :]
    spread = second * lengths[:, :, None] + first * lengths[:, None, :]

    def likelihood(correlation: float) -> Floats:
        shared = correlation * signal
        determinant = first * second - shared**2
        misfit: Floats = np.log(determinant) + (spread - 2 * shared * products) / determinant
        return -_FREE_DIMENSIONS * dimensions / 2 * misfit

    differ = np.logaddexp.reduce([likelihood(correlation) for correlation in _CORRELATIONS])
    odds: Floats = likelihood(1) - differ + np.log(len(_CORRELATIONS))
    return odds


def _rate_odds(rates: Floats, support: Floats) -> Floats:
    """The same from frequency alone: a word that becomes common has often gained a sense."""
    gaps = (np.log(rates)[:, :, None] - np.log(rates)[:, None, :]) ** 2
    chance = _BURSTINESS * (1 / support[:, :, None] + 1 / support[:, None, :])
    odds: Floats = (gaps / (chance + 1) - gaps / chance + np.log1p(1 / chance)) / 2
    return odds


def _power(symmetric: Floats, exponent: float) -> Floats:
    """With a floor, since a thin archive leaves some directions empty."""
    values, directions = np.linalg.eigh(symmetric.astype(np.float64))
    values = np.maximum(values, 0) + 1e-3 * values.mean() + 1e-12
    powered: Floats = (directions * values**exponent) @ directions.T
    return powered.astype(np.float32)
