"""The particles and pronouns that Arabic writes as part of a word: والمقاومة, مقاومتهم."""

ARTICLE = "ال"
PRONOUNS = ("ه", "ها", "هم", "هما", "هن", "ك", "كم", "كما", "نا")
_PARTICLES = tuple(joiner + word for joiner in ("", "و", "ف") for word in ("", "ب", "ل", "ك"))
_ARTICLES = tuple(p + "ل" if p.endswith("ل") else p + ARTICLE for p in _PARTICLES)
_ENDINGS = frozenset([*PRONOUNS, "ا"])  # with the alef of the accusative
_INFLECTIONS = frozenset(["ة", "ات", "ون", "ين", "ان", "تان", "تين"])


def attached_forms(spelling: str) -> list[str]:
    """What the word could look like in print. A definite word stays definite."""
    if spelling.startswith(ARTICLE) and len(spelling) > 3:
        return [start + spelling[2:] for start in _ARTICLES]
    bound = spelling[:-1] + "ت" if spelling.endswith("ة") else spelling
    bodies = [spelling, *(bound + pronoun for pronoun in PRONOUNS)]
    definite = [start + spelling for start in _ARTICLES]
    return [start + body for body in bodies for start in _PARTICLES] + definite


def stems(spelling: str) -> frozenset[str]:
    """The word, and whatever could be left of it without particles and pronouns.

    Two words that share a stem may be forms of one word. A first letter may only look like a
    particle, so this is evidence and not proof.
    """
    found = {spelling}
    for size in range(min(5, len(spelling) - 1)):
        start, body = spelling[:size], spelling[size:]
        if start in _ARTICLES:
            found.add(body)
        elif start in _PARTICLES:
            bare = [body[:-end] for end in (1, 2, 3) if body[-end:] in _ENDINGS]
            bare += [word[:-1] + "ة" for word in bare if word.endswith("ت")]
            found.update(word for word in (body, *bare) if len(word) >= 3)
    return frozenset(found)


def inflected_stems(words: frozenset[str]) -> frozenset[str]:
    """The words, and what is left without a feminine, dual or sound plural ending."""
    bare = (word[:-end] for word in words for end in (1, 2, 3) if word[-end:] in _INFLECTIONS)
    return words.union(word for word in bare if len(word) >= 3)
