"""The ways in which people spell numbers, times, dates and days. A ValueError's text follows the cell's own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

DAY_S = 86_400
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY = frozenset(range(7))
_DASHES = str.maketrans("\u2212\u2010\u2011\u2013\u2014", "-----")
_GROUPS_OF_DAYS = {"daily": "mon-sun", "every day": "mon-sun", "weekdays?": "mon-fri", "weekends?": "sat-sun"}
# A spreadsheet writes TRUE and FALSE in its own language.
_YES = {"1", "-1", "true", "t", "yes", "y", "on", "x", "wahr", "ja", "vrai", "oui", "prawda", "tak", "si", "sí", "sì"}
_NO = {"0", "false", "f", "no", "n", "off", "falsch", "nein", "faux", "non", "fałsz", "nie"}
_CLOCK = r"(\d{1,2})(?:[:.h](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?)? ?(?:([ap])\.?m\.?|h|z)?"
_CLOCK_BESIDE_DATE = r"(?<![\d:])\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
_FIGURES_DATE = r"(?<!\d)(\d{1,2})[-/ ](\d{1,2})[-/ ](?:\d{4}|\d\d)(?![\d:])"
_SPREADSHEET_EPOCH = date(1899, 12, 30)


@dataclass(frozen=True)
class Habits:
    """What the other cells of a file say about an ambiguous one. None where they do not decide it."""

    day_first: bool | None = None
    decimal_mark: str | None = None


def habits_of(cells: Iterable[str]) -> Habits:
    orders, marks = set(), set()
    for cell in cells:
        if (found := re.search(_FIGURES_DATE, cell)) and (int(found[1]) > 12) != (int(found[2]) > 12):
            orders.add(int(found[1]) > 12)
        if found := re.fullmatch(r"-?(?:0([.,])\d+|[\d.,]*\d([.,])(?:\d\d?|\d{4,}))", cell):
            marks |= set() if re.fullmatch(r"\d+\.\d+\.\d+", cell) else {found[1] or found[2]}
    return Habits(orders.pop() if len(orders) == 1 else None, marks.pop() if len(marks) == 1 else None)


def number(text: str, habits: Habits) -> float:
    bare = re.sub(r"[ '\u2019]|(?<=[\d ])(m|min|km/h|m/s2)$", "", text.translate(_DASHES).lower())
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", bare):
        if habits.decimal_mark is None:
            raise ValueError("could have a decimal mark or a thousands mark; write it without the mark, or add a 0")
        bare = bare if habits.decimal_mark in bare else re.sub("[.,]", "", bare)
    elif grouped := re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", bare):
        bare = bare.replace(grouped[1], "")
    if not re.fullmatch(r"[-+]?(\d{1,12}[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?", bare):
        raise ValueError("is not a number")
    return float(bare.replace(",", "."))


def positive_number(text: str, habits: Habits) -> float:
    if (value := number(text, habits)) <= 0:
        raise ValueError("must be above 0")
    return value


def whole_number(text: str, habits: Habits) -> int:
    if not (value := number(text, habits)).is_integer():
        raise ValueError("is not a whole number")
    return int(value)


def identifier(text: str) -> str:
    """A spreadsheet turns 7 into 7.0 or 007 as it pleases."""
    found = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text)
    return found[1] if found else text.casefold()


def flag(text: str, _: Habits) -> bool:
    if (word := identifier(text)) not in _YES | _NO:
        raise ValueError("is neither yes nor no")
    return word in _YES


def clock_time(text: str) -> int:
    """In seconds. A timetable may count on past 24:00."""
    found = re.fullmatch(_CLOCK, text.lower())
    if not found or not (found[2] or found[4]):
        raise ValueError("is not a time such as 6:05")
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[:3])
    if hours > (12 if found[4] else 47) or minutes > 59 or seconds > 59:
        raise ValueError("is not a time of day")
    return 3600 * (hours % 12 + 12 * (found[4] == "p") if found[4] else hours) + 60 * minutes + seconds


def time_of_day(text: str, _: Habits) -> int:
    """A date beside it is ignored. Databases write midnight as a date alone."""
    if re.fullmatch(r"0[.,]\d\d?", text):
        raise ValueError("could be hours and minutes or a share of the day; write it as in 6:05")
    if share := re.fullmatch(r"(?:0|\d{5})[.,](\d{3,})", text):
        return round(float(f"0.{share[1]}") * DAY_S)
    if beside_date := re.search(_CLOCK_BESIDE_DATE, text.lower()):
        text = beside_date[0]
    elif re.fullmatch(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}", text):
        return 0
    elif re.fullmatch(r"\d{3,4}", text):
        text = f"{text[:-2]}:{text[-2:]}"
    if (seconds := clock_time(text)) > DAY_S:
        raise ValueError("is not a time of day")
    return seconds


def calendar_date(text: str, habits: Habits) -> date:
    """A time beside it is ignored."""
    text = re.sub(rf"t?{_CLOCK_BESIDE_DATE}.*", "", text.translate(_DASHES).lower()).strip(" ,")
    if serial := re.fullmatch(r"([2-7]\d{4})(?:[.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(int(serial[1]))
    if re.match(r"\d{4}", text):
        return _parsed(text, day_first=False)
    if re.match(r"\d\d?\. ?\d", text):  # Only those who put the day first write dots.
        return _parsed(text.replace(" ", ""), day_first=True)
    day_first, month_first = _parsed(text, day_first=True), _parsed(text, day_first=False)
    if day_first != month_first and habits.day_first is None:
        raise ValueError(f"is ambiguous: it could be {day_first} or {month_first}; write it as one of those")
    return month_first if habits.day_first is False else day_first


def _parsed(text: str, day_first: bool) -> date:
    from dateutil.parser import parse

    try:
        # A part that is left out comes from the default, so two defaults show that one is.
        readings = {
            parse(text[:80], default=datetime(*base), dayfirst=day_first).date() for base in ((4, 1, 1), (8, 3, 9))
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) != 1:
        raise ValueError("is not a date such as 2027-04-03")
    return readings.pop()


def weekdays(text: str, _: Habits) -> frozenset[int]:
    """Monday is 0."""
    text = text.translate(_DASHES).lower()
    for group, span in _GROUPS_OF_DAYS.items():
        text = re.sub(group, span, text)
    days: set[int] = set()
    for span in re.findall(r"[^\s,;/+&.]+", re.sub(r"\.?\s*-\s*| to ", "-", text).replace(" and ", " ")):
        first, last = (_weekday(name) for name in (span.partition("-")[0], span.rpartition("-")[2]))
        days |= {(first + later) % 7 for later in range((last - first) % 7 + 1)}
    return frozenset(days)


def _weekday(name: str) -> int:
    for index, day in enumerate(WEEKDAYS):
        if len(name) > 1 and f"{day}s".startswith(name):
            return index
    raise ValueError("is not a list of days such as Mon-Fri or Sat Sun")
