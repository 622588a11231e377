"""What a user can say to settle what their files leave open."""

from dataclasses import dataclass, field, fields
from typing import Any

from pipeline.messages import AzminaError


def _option(default: object, help: str, **more: object) -> Any:
    return field(default=default, metadata={"help": help, **more})


@dataclass(frozen=True)
class ReadOptions:
    """An empty string, or 0, means that the option was not given."""

    language: str = _option("ar", "Language of the text, as a code such as ar, en or fr.")
    text_column: str = _option("", "Column that holds the text.")
    date_column: str = _option("", "Column that holds the date.")
    title_column: str = _option("", "Column that holds the title.")
    keep: str = _option("", "Read only the rows with these values, as in genre=news,opinion.")
    drop: str = _option("", "Leave out the rows with these values, as in genre=advertisement.")
    name_pattern: str = _option(
        "", "Where file names hold the date (YYYY, YY, MM, DD), page (PP) and issue (NN)."
    )
    date: str = _option("", "One date for all files that have none of their own.")
    calendar: str = _option(
        "auto",
        "Calendar of years before 1500, where the date does not name it.",
        choices=("auto", "hijri", "rumi", "gregorian"),
    )
    date_order: str = _option(
        "auto",
        "Order of day, month and year in dates such as 5/6/1948.",
        choices=("auto", "dmy", "mdy", "ymd"),
    )
    first_year: int = _option(
        0,
        "Earliest year of the archive, for two-digit years: with 1933, 48 is 1948 and 05 is 2005.",
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata.get("choices")
            if choices and value not in choices:
                raise AzminaError(
                    "sources.bad_choice",
                    option=option.name.replace("_", "-"),
                    value=str(value),
                    choices=", ".join(choices),
                )
        if self.first_year and not 1000 <= self.first_year <= 2099:
            raise AzminaError("sources.bad_first_year", year=self.first_year)
        for condition in (self.keep, self.drop):
            if condition and not all(part.strip() for part in condition.partition("=")):
                raise AzminaError("sources.bad_condition", condition=condition)
