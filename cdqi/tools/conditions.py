"""Conditions on a discussion's fields: `term=24,25`, `date=2020..2021-06`, `turns>=50`."""

import operator
import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from typing import Any

from cdqi.errors import InputError
from cdqi.tools.participation import FIGURES

_CONDITION = re.compile(r"([^=!<>~]+)(!=|>=|<=|==?|~|<|>)(.+)", re.DOTALL)
_is_number = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e-\d+)?").fullmatch
_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}")
_DATE_FIELDS = ("date", "month")
_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}

Test = Callable[[str], bool | None]  # None where the value cannot be compared


@dataclass(frozen=True)
class Condition:
    field: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.field}{self.sign}{self.value}"

    def test(self, known: Collection[str]) -> Test:
        """`known` holds the field's values in the corpus, against which a typo shows."""
        if self.sign == "~":
            return lambda value: _fold(self.value) in _fold(value)
        if self.sign in _ORDERS:
            return self._bound(self.sign, self.value)
        folded = {_fold(value): value for value in known}
        tests = [self._choice(each, folded) for each in self._choices(folded)]

        def test(value: str) -> bool | None:
            outcomes = [each(value) for each in tests]
            if None in outcomes and not any(outcomes):
                return None
            return any(outcomes) != (self.sign == "!=")

        return test

    def _choices(self, known: Collection[str]) -> list[str]:
        """A committee's name can hold a comma, so a value that exists is not split at one."""
        return [
            choice.strip()
            for part in ([self.value] if _fold(self.value) in known else self.value.split("|"))
            for choice in ([part] if _fold(part) in known else part.split(","))
            if choice.strip()
        ]

    def _choice(self, choice: str, known: dict[str, str]) -> Test:
        wanted = _fold(choice)
        if wanted in known:
            if self.field not in _DATE_FIELDS or not _DATE.fullmatch(wanted):
                return lambda value: _fold(value) == wanted
        elif ".." in choice:
            low, _, high = choice.partition("..")
            return self._range(low.strip(), high.strip())
        elif self.field not in _DATE_FIELDS and not (self.field in FIGURES and _is_number(choice)):
            near = get_close_matches(wanted, list(known)[:2000], 3, 0.5) or sorted(known)[:8]
            raise InputError(
                f"No transcript has the {self.field} {choice!r}. Values include: "
                f"{'; '.join(known[each] for each in near)}. Use ~ in place of = to match a part."
            )
        return self._range(choice, choice)

    def _range(self, low: str, high: str) -> Test:
        ends = [self._bound(sign, end) for sign, end in ((">=", low), ("<=", high)) if end]
        if low and high and ends[0](high) is False:
            raise InputError(f"In {self}, the range ends before it starts. Put the lower first.")

        def test(value: str) -> bool | None:
            outcomes = [each(value) for each in ends]
            return None if None in outcomes else all(outcomes)

        return test

    def _bound(self, sign: str, bound: str) -> Test:
        compare: Callable[[Any, Any], bool] = _ORDERS[sign]
        if self.field not in _DATE_FIELDS and _is_number(bound):
            return lambda v: compare(float(v), float(bound)) if _is_number(v) else None
        if not _is_date(bound):
            raise InputError(
                f"In {self}, {bound!r} is not {'a number or ' * (self.field not in _DATE_FIELDS)}"
                "a date. Write a date as 2020, 2020-06 or 2020-06-15."
            )
        # A year or a month stands for all of its days.
        size = len(bound)
        return lambda v: compare(v[:size], bound) if _DATE.match(v) and len(v) >= size else None


def parse_condition(text: str) -> Condition:
    if not (match := _CONDITION.fullmatch(text.strip())) or not match[3].strip(" .,|"):
        raise InputError(
            f"{text!r} is not a condition. Write it as term=24,25 or date=2020..2021 or "
            "title~budget or 'turns>=50', with quotes around any that holds < or >."
        )
    return Condition(match[1].strip(), match[2].replace("==", "="), match[3].strip())


def _is_date(text: str) -> bool:
    try:
        return bool(_DATE.fullmatch(text) and date.fromisoformat(f"{text}-01-01"[:10]))
    except ValueError:
        return False


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
