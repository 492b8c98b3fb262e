"""Dates, which are kept from the models, and which spreadsheets make of ranges."""

import datetime
import re

_MONTH = (
    "(?:jan|feb|mar|mär|mrz|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez|janv|févr|avr|juin|"
    "juil|août|déc|ene|abr|ago|dic|january|february|march|mars|april|june|july|august|sept|"
    r"september|october|november|december)\.?"
)
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)? ?(?:[ap]m|z|utc|[+-][0-9:]{2,5})?"
_DATE = re.compile(
    r"(?:(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2(?:[0-9]{2}){1,2}"
    rf"|(?:19|20)[0-9]{{2}}[-/][0-9]{{2}}|[0-9]{{1,2}}\.?[-/ ]?{_MONTH}(?:[-/ ]?[0-9]{{2,4}})?"
    rf"|{_MONTH}[-/ ][0-9]{{1,4}}(?:,? [0-9]{{4}})?)(?:[t ]{_TIME})?|{_TIME})",
    re.IGNORECASE,
)


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def range_behind(text: str) -> str | None:
    """The range that a spreadsheet probably turned into this date or serial number of a date."""
    try:
        if text.isdecimal():
            date = datetime.date(1899, 12, 30) + datetime.timedelta(int(text))
        else:
            date = datetime.date.fromisoformat(text)
    except (ValueError, OverflowError):
        return None
    # 10-14 becomes either 14 October of the current year or 1 October 2014.
    ends = sorted([date.month, date.year % 100 if date.day == 1 else date.day])
    return f"{ends[0]}..{ends[1]}"
