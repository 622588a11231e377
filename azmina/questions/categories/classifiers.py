"""The default classifier and the thesis's. Each gives a probability for every category."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from azmina.questions.categories.profiles import profiles_of, sorted_rows
from azmina.questions.query import one_of
from pipeline.arrays import Floats, Ints, Marks
from pipeline.library.archive import Archive
from pipeline.meaning.layers import WHOLE

# Words' features to probabilities: a column for each category, and last "none of these".
Predictor = Callable[[Floats], Floats]
_STRENGTH = 3.0  # of an example, against the penalty on the weights
_LEAST_EVIDENCE = 40  # a category with fewer examples counts as if it had this many
_ORDINARY_EVIDENCE = 120  # the ordinary words together count as this many examples
_FEWEST_ORDINARY = 600  # with fewer they count for less, or each would be learnt by heart


@dataclass(frozen=True)
class Best:
    """Logistic regression on profiles, with the archive's ordinary words as "none of these"."""

    archive: Archive

    def features(self, words: Sequence[str]) -> Floats:
        return profiles_of(self.archive).of(words)

    def vocabulary(self) -> tuple[Ints, Floats]:
        return profiles_of(self.archive).vocabulary

    def fit(self, features: Floats, allowed: Marks, taken: set[str]) -> Predictor:
        """`allowed` marks what each word may be. `taken` has the keys of the user's words."""
        rows, ordinary = profiles_of(self.archive).ordinary
        ordinary = ordinary[[self.archive.keys[row] not in taken for row in rows]]
        none = np.zeros((len(ordinary), allowed.shape[1]), bool)
        none[:, -1] = True
        examples = ~allowed[:, -1]
        sizes = allowed[examples].sum(axis=0)[allowed.argmax(axis=1)]
        weights = np.where(examples, np.maximum(1, _LEAST_EVIDENCE / np.maximum(sizes, 1)), 1)
        weights = np.append(
            weights, np.full(len(none), _ORDINARY_EVIDENCE / max(len(none), _FEWEST_ORDINARY))
        )
        return _regression(
            np.vstack([features, ordinary]), np.vstack([allowed, none]), _STRENGTH * weights
        )


def _regression(features: Floats, allowed: Marks, weights: Floats) -> Predictor:
    """Makes each word's allowed classes likely together, so a rejection rules out just one.

    scikit-learn's has no such loss, and would slow the first map that is coloured by category.
    """
    from scipy.optimize import minimize
    from scipy.special import softmax
    from threadpoolctl import threadpool_limits

    shape, weights = (features.shape[1] + 1, allowed.shape[1]), weights.astype(np.float32)

    def predict(found: Floats, flat: Floats) -> Floats:
        model = flat.reshape(shape).astype(np.float32)
        probabilities: Floats = softmax(found @ model[:-1] + model[-1], axis=1)
        return probabilities

    def loss(flat: Floats) -> tuple[float, Floats]:
        probabilities, slopes = predict(features, flat), flat[: -shape[1]]
        right = np.maximum((probabilities * allowed).sum(axis=1), 1e-30)
        errors = weights[:, None] * probabilities * (1 - allowed / right[:, None])
        gradient = np.append((features.T @ errors).ravel() + slopes, errors.sum(axis=0))
        return float(slopes @ slopes / 2 - weights @ np.log(right)), gradient

    limits = {"maxiter": 100, "ftol": 1e-5}
    with threadpool_limits(1):  # or NumPy's threads and SciPy's wait for each other
        best = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", options=limits)
    return lambda found: predict(found, best.x)


@dataclass(frozen=True)
class Thesis:
    """Abufayad's recipe: the mean of the words' vectors, then 200 extremely randomised trees."""

    archive: Archive

    def features(self, words: Sequence[str]) -> Floats:
        archive, whole = self.archive, self.archive.layers[WHOLE]
        features = np.zeros((len(words), whole.vectors.shape[1]), np.float32)
        for at, word in enumerate(words):
            keys = archive.tokeniser.keys(word)
            keys = [" ".join(keys)] if " ".join(keys) in archive.rows else keys
            slots = whole.slots([archive.rows.get(key, -1) for key in keys])
            if len(slots) and (slots >= 0).all():
                features[at] = whole.vectors[slots].mean(axis=0)
        return features

    def vocabulary(self) -> tuple[Ints, Floats]:
        rows, whole = sorted_rows(self.archive), self.archive.layers[WHOLE]
        return rows, whole.vectors[whole.slots(rows)]

    def fit(self, features: Floats, allowed: Marks, taken: set[str]) -> Predictor:
        """It learns from examples alone, and has no "none of these"."""
        from sklearn.ensemble import ExtraTreesClassifier

        examples = ~allowed[:, -1]
        forest: Any = ExtraTreesClassifier(200, random_state=self.archive.settings.seed)
        forest.fit(features[examples], allowed[examples].argmax(axis=1))
        columns = np.eye(allowed.shape[1])[forest.classes_]
        return lambda found: np.asarray(forest.predict_proba(found) @ columns)


def classifier_of(archive: Archive, name: str) -> Best | Thesis:
    one_of("classifier", name, ("best", "thesis"))
    return Best(archive) if name == "best" else Thesis(archive)
