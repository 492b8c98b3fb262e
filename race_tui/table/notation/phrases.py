"""The signs and words that labs and surveys write around numbers and in dates, as patterns.

All are in lower case, with single spaces.
"""

import re

CURRENCY_SIGNS = "$€£¥₹₩₽₺₦₪₱"
CURRENCY = rf"[a-z]{{0,2}}[{CURRENCY_SIGNS}]|rs\.?|r[mp]?|kr\.?|chf|usd|eur|gbp|inr|cad|aud|zar"
POWERS = {"k": 3, "thousand": 3, "lakh": 5, "million": 6, "mio": 6, "billion": 9, "bn": 9}
MONEY_POWERS = {"m": 6, "mm": 6, "mn": 6, "b": 9}
"""Beside money only: elsewhere these are units."""

_OR_EQUAL = "(?: or equal to)?"
AT_MOST = (
    rf"<=?|=<|≤|⩽|≦|(?:less|fewer|lower|smaller|younger|shorter) than{_OR_EQUAL}|under|below|up ?to"
    r"|at most|not? more than|max(?:imum|\.)?"
    r"|unter|bis(?: zu| unter)?|weniger als|moins de|menos de"
)
AT_LEAST = (
    rf">=?|=>|≥|⩾|≧|(?:more|greater|higher|larger|older|longer) than{_OR_EQUAL}|over|above"
    r"|at least|not? (?:less|fewer) than|min(?:imum|\.)?|über|ab|mehr als|plus de|más de"
)
OR_LESS = r"(?:or|and|&) (?:less|fewer|under|below|lower|younger)|max|oder weniger"
OR_MORE = (
    r"\+|plus|(?:or|and|&) (?:more|over|above|up|higher|greater|older|longer)"
    r"|(?:und|oder) (?:mehr|älter)|(?:et|ou) plus|[oy] más"
)
NOT_A_UNIT = (
    "to|or|and|but|plus|through|more|less|over|under|max|approx|about"
    "|bis|und|oder|et|ou|st|nd|rd|th"
)

NOT_DETECTED = (
    r"n\.?d\.?|b\.?d\.?l?\.?|bl?[loq]{2}|n\.[nb]\.|no[nt][- ]?detect(?:ed|able|s)?"
    r"|undetect(?:ed|able)"
    r"|(?:<=? ?|below |less than )(?:the )?(?:l?lo[dqr]|[mp]?[dqr]l|(?:detection|reporting"
    r"|quantification|quantitation)(?: limit)?|limit of \w+)"
)
"""Says that a value lies below a limit, without giving the limit."""

KNOWN_UNIT = re.compile(
    r"(?![<>≤≥]|n/|b/d)(?:.*[%‰°µμ²³$€£]|\S*\w/\w).*|units?:?|[kcmndu]?(?:m|g|l|s|mol|pa|hz|v|w|j)"
    r"[23]?|mm ?hg|pp[mbt]|bpm|k?cal|h|hrs?|hours?|min(?:ute)?s?|sec|d|days?|weeks?|months?|y|yrs?"
    r"|years?|lbs?|in|ft|[ckf]|deg\w*|usd|eur|gbp|ph|ntu|db|bar|psi|rpm|count|percent",
    re.IGNORECASE,
)

NO_ANSWER = re.compile(
    r"unknown|unk|any|missing|refused|declined?(?: to \w+)?|unsure|no (?:data|answer|response)"
    r"|(?:i )?(?:do not|don['’]?t|can['’]?t|cannot) (?:know|tell|say|remember)"
    r"|(?:i )?(?:would )?(?:prefer|rather) not(?: to)? \w+"
    r"|not (?:sure|known|stated|given|available|applicable|measured|tested|reported|recorded)",
    re.IGNORECASE,
)
"""Unknown where a number is expected. In a column of categories these are categories."""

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
    """Dates are kept from the models, and spreadsheets make them of ranges."""
    return _DATE.fullmatch(text) is not None
