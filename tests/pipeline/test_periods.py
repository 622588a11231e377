import numpy as np
import pytest

from pipeline.messages import AzminaError
from pipeline.text.periods import cut, last_day


def labels(years, choice="10", sizes=None, **options):
    days = np.array([last_day(str(year)) for year in years], np.int32)
    words = np.array(sizes or [100] * len(days))
    return [period.label for period in cut(days, words, choice, **options)]


def test_slivers_join_their_neighbours():
    assert labels(range(1898, 1941)) == ["1898-1909", "1910-1919", "1920-1929", "1930-1940"]


def test_a_short_end_with_plenty_of_text_stands_alone():
    assert labels([1900, 1910, 1920]) == ["1900-1909", "1910-1919", "1920-1920"]


def test_a_sliver_does_not_join_across_a_gap():
    assert labels([1899, 1925], sizes=[1, 100]) == ["1899-1899", "1920-1925"]


def test_the_papers_decades_count_from_the_first_year():
    assert labels(range(1974, 1996), from_first_year=True) == [
        "1974-1983",
        "1984-1993",
        "1994-1995",
    ]


def test_cuts_are_as_exact_as_they_are_given():
    found = labels(range(1968, 2007), "١٩٧٥، 1982-06, 1990,2000-05-25")
    assert found == [
        "1968-1974",
        "1975-1982.05",
        "1982.06-1989",
        "1990-2000.05.24",
        "2000.05.25-2006",
    ]


def test_a_vague_date_is_never_placed_earlier_than_it_could_be():
    assert labels(["1982-01", "1982"], "1982-06") == ["1982-1982.05", "1982.06-1982"]


@pytest.mark.parametrize("choice", ["", "0", "ten", "1982-13", "10,20", "-5"])
def test_bad_periods_are_explained(choice):
    with pytest.raises(AzminaError, match="Give a width in years"):
        labels([1900], choice)


def test_too_many_periods_are_refused():
    with pytest.raises(AzminaError, match="limit is 100"):
        labels(range(1800, 1950), "1")
