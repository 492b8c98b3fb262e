"""A report for a colleague, as one HTML or Markdown file that needs nothing else.

Both templates escape every value that they are given, so users' text stays text.
"""

import re
from collections import Counter
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict import numerals, words
from race_tui.race.verdict.figures import Decision
from race_tui.race.verdict.verdict import Verdict
from race_tui.session.history import Step, history
from race_tui.session.reports import listings, story
from race_tui.session.reports.by_class import leader_by_class
from race_tui.session.reports.charts import model_bars
from race_tui.session.session import Session
from race_tui.support.files import REPORT_ENDINGS, require_new, write_bytes
from race_tui.support.text import counted, printable

_GLOSSARY = (
    ("Proven and certain", "figures hold whatever the unanswered cells contain."),
    ("Confident and measured", "figures rest on rows drawn at random, and can fail by chance."),
    ("An estimate", "is a fitted guess at the unanswered cells. It carries no guarantee."),
    ("New rows", "are taken to come from the same source as this table's, at random."),
)
# Signs that can start markup, a link or an emoji anywhere, and those that can start a list.
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|~&#$@{]|:(?=\S)|(?<=[wW]{3})\.|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def write_report(session: Session, path: Path, *, with_cells: bool = False) -> None:
    """Only `with_cells` does it hold row ids, answers, and the notes that may quote a cell."""
    require_new(path, REPORT_ENDINGS)
    is_html = path.suffix.lower() == ".html"
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_one_line if is_html else _markdown_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    template = templates.get_template(f"report{path.suffix.lower()}")
    write_bytes(path, template.render(_content(session, with_cells)).encode())


def _one_line(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


def _markdown_text(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    text = _MARKDOWN_SIGN.sub(r"\\\g<0>", printable(str(value)).strip())
    return Markup(_LIST_NUMBER.sub(r"\1\\\2", text))


def _content(session: Session, with_cells: bool) -> dict[str, Any]:
    snapshot, problem, steps = session.snapshot(), session.problem, history(session)
    verdict = snapshot.verdict
    basis = [*_facts(session, snapshot, steps), *words.basis(verdict)]
    if problem.has_learners:
        basis.append(
            "Each row was judged by a copy of the learner that never saw it. The model handed "
            "back is the same learner, trained on every row whose label is known."
        )
    asked = [listings.by_column(snapshot, steps)] if len(snapshot.table.askable) > 1 else []
    if with_cells:
        asked.append(listings.answers(snapshot, steps))
        basis += problem.notes
    return {
        "data": problem.name,
        "level": verdict.level,
        "headline": _decision(verdict),
        "opening": words.opening(verdict),
        "figures": _figures(snapshot),
        "verdict": [
            f"{words.headline(verdict)}.",
            *words.findings(verdict),
            *story.afterword(session, snapshot),
        ],
        "models": listings.models(snapshot),
        "bars": model_bars(snapshot),
        "classes": None if snapshot.loss.items else leader_by_class(snapshot),
        "changes": _changes(snapshot, steps),
        "listings": asked,
        "basis": basis,
        "glossary": _GLOSSARY,
        "colophon": f"Written by race-tui {version('race-tui')} on {date.today()}.",
    }


def _decision(verdict: Verdict) -> str:
    against = verdict.facts and verdict.facts.against
    if not verdict.is_decided:
        return f"{verdict.leader} leads so far"
    if not against:
        return f"Choose {verdict.leader}"
    is_kept = against.outcome is Decision.KEEP
    return (
        f"Keep {against.model}" if is_kept else f"Switch from {against.model} to {verdict.leader}"
    )


def _figures(snapshot: Snapshot) -> list[tuple[str, str, str]]:
    """The few figures at the top: a name, a value and a remark each."""
    verdict, score, baseline = snapshot.verdict, snapshot.scoring.score, snapshot.scoring.baseline
    title = snapshot.loss.metric.title
    figures = [
        (
            f"Its {title}",
            numerals.percent(score.value),
            words.range_of(verdict, score, numerals.percent_span),
        ),
    ]
    if baseline:
        figures.append(("By guessing", numerals.percent(baseline.value), baseline.name))
    if new := verdict.new_rows:
        figures.append(
            (
                f"On new {snapshot.loss.case}s",
                numerals.percent_span(new.range),
                "if they are like these",
            )
        )
    cells = counted(snapshot.open_cells, "output" if snapshot.loss.items else "cell")
    return [*figures, ("Answers", f"{snapshot.step:,}", f"{cells} left unasked")]


def _changes(snapshot: Snapshot, steps: list[Step]) -> list[str]:
    """What the answers did."""
    if not steps:
        return ["No question has been answered."]
    first, leader = steps[0].asked.leader, snapshot.leader
    if first == leader:
        lines = [f"{leader} already led before the first answer."]
    else:
        since = max(step.number for step in steps if step.changed_leader)
        lines = [f"Before the first answer, {first} led. {leader} has led since answer {since:,}."]
    before, after = snapshot.course[0], snapshot.course[-1]
    if gone := max(before.undominated - after.undominated, 0):
        lines.append(f"They ruled out {counted(gone, 'model')} for certain.")
    if after.regret < before.regret:
        most, now = (
            snapshot.loss.number(before.regret),
            words.amount(snapshot.verdict, after.regret),
        )
        lines.append(f"The most that the safest choice can lose fell from {most} to {now}.")
    return lines


def _facts(session: Session, snapshot: Snapshot, steps: list[Step]) -> list[str]:
    table, settings = snapshot.table, snapshot.settings
    source = "a person" if session.oracle == "keyboard" else "a simulated oracle"
    people = Counter(step.person or "others" for step in steps)
    if people.keys() - {"others"}:
        source = ", ".join(f"{person} ({count:,})" for person, count in people.most_common())
    if reused := session.problem.reused:
        source += f", beside {reused:,} from an earlier race"
    corrections = counted(sum(step.answer.is_correction for step in steps), "correction")
    skips = counted(len(snapshot.skipped), "skipped cell")
    at_first = counted(session.problem.table.open_cells, "open cell")
    data = (
        f"A table of {counted(len(table), 'row')} and {len(table.classes):,} classes, with "
        f"{at_first} at first. Its values and ranges are taken as true."
    )
    if items := snapshot.loss.items:
        data = f"{counted(items, 'item')}. Equal outputs are judged once, and a blank one is wrong."
    return [
        f"{session.problem.pool_description} on {session.problem.name}.",
        data,
        f"{counted(snapshot.step, 'answer')} from {source}, with {corrections} and {skips}.",
        f"The strategy {settings.strategy}, with {settings.dominance} dominance.",
    ]
