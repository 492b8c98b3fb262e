"""A question's explanation in words: its E and J, its score, and what each answer would do."""

from dataclasses import dataclass

import numpy as np

from race_tui.race.explanation import Consequence, Explanation, RivalShare
from race_tui.race.moves import covers
from race_tui.race.snapshot import Snapshot
from race_tui.race.standing import Standing
from race_tui.session.reports import words
from race_tui.support.arrays import Bools
from race_tui.support.text import counted, listed
from race_tui.table.cells import Cell, Options
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import ValueColumn
from race_tui.ui.race.panels.questions import score_text
from race_tui.ui.widgets.names import short_names
from race_tui.ui.widgets.spans import Line, Span, fit, width_of
from race_tui.ui.widgets.text_lines import hanging

_FIRST_RIVALS = 8
_HIDDEN = "Which model says which class stays hidden while you answer. A replay shows it."
_SCORES = (
    "E and J say only what may happen. The score also weighs how likely that is and how much each "
    "rival matters, so a question with a lower ΣJ can come first."
)


@dataclass(frozen=True)
class Reasons:
    """An explanation, with the race as it stood when the question was put."""

    explanation: Explanation
    snapshot: Snapshot
    column: ValueColumn
    hides_models: bool
    """Whether to name no model in what follows from an answer, since that would give its class."""
    hides_answers: bool
    given: Cell | None = None
    """In a replay, the answer that came."""

    def hints(self) -> dict[str, str]:
        """For the picker: a few words on each name that is likely or that a model predicts."""
        hints = {}
        for each in () if self.hides_answers else self.explanation.consequences:
            if isinstance(each.cell, Options) and (each.votes or each.chance >= 0.02):
                votes = f" · {counted(each.votes, 'model')}" if each.votes else ""
                hints[min(each.cell.names)] = f"{words.chance(each.chance):>4}{votes}"
        return hints

    def summary(self, width: int, height: int) -> list[Line]:
        """What fits, one line each. The answers come before E, J and the strategy's reason."""
        likeliest = sorted(self._worked_out(), key=lambda each: (self._came(each), each.chance))
        kept = likeliest[::-1][: max(1, height - 1 if self.given is None else height)]
        answers = self._answer_lines([each for each in self._worked_out() if each in kept], width)
        head = [self._score_line(width), *self._e_and_j(width), *self._reason(width)]
        spare = height - len(answers)
        # A replay's account of the step has given the score already.
        least = 1 if self.given is None else 0
        return [*head[: len(head) if spare >= len(head) else 3 if spare >= 3 else least], *answers]

    def in_full(self, width: int) -> list[Line]:
        rivals = self.explanation.rivals
        lines = [*self._reason(width), *self._e_and_j(width), self._score_line(width)]
        if any(rival.adds is not None for rival in rivals):
            lines.append([Span(_SCORES, "muted")])
        lines += self._rival_table(rivals[:_FIRST_RIVALS], "rival", width)
        for each in self._worked_out():
            lines += [[], *self._consequence_in_full(each, width)]
        if self.hides_models:
            lines += [[], [Span(_HIDDEN, "muted")]]
        return lines + self._rival_table(rivals[_FIRST_RIVALS:], "other rival", width)

    def _names(self, width: int) -> tuple[str, ...]:
        return short_names(self.snapshot.pool.names, max(12, width // 3))

    def _worked_out(self) -> list[Consequence]:
        consequences = () if self.hides_answers else self.explanation.consequences
        return [each for each in consequences if each.standing is not None]

    def _came(self, each: Consequence) -> bool:
        return self.given is not None and covers(each.cell, self.given)

    def _reason(self, width: int) -> list[Line]:
        """In a replay, the step's own account says why."""
        if self.given is not None or self.snapshot.ranking[:1] != [self.explanation.question]:
            return []
        return hanging(Span(""), f"First, as {self.snapshot.reason}.", "muted", width)

    def _e_and_j(self, width: int) -> list[Line]:
        question, names = self.explanation.question, self._names(width)
        rivals = [names[rival.model] for rival in self.explanation.rivals if rival.separates]
        narrows = "may narrow" if question.narrows else "cannot narrow"
        start = f"ΣJ {len(rivals)}"
        texts = [f"may set it apart from ◆ {listed(rivals, most)}" for most in range(12, 1, -1)]
        fitting = (text for text in texts if width_of(text) < width - len(start))
        apart = next(fitting, f"may set it apart from {len(rivals)} ◆")
        e_text = f"{narrows} the bar of ★ {names[self.explanation.leader]}"
        return [
            _labelled(f"E {question.narrows:d}".ljust(len(start)), e_text, width),
            _labelled(start, apart if rivals else "sets it apart from no rival", width),
        ]

    def _score_line(self, width: int) -> Line:
        """The score as the sum of the rivals' shares, with as many named as fit."""
        start, names = f"score {score_text(self.explanation.question.score)}", self._names(width)
        shares = [(names[r.model], r.adds) for r in self.explanation.rivals if r.adds]
        for most in range(min(len(shares), 6), 0, -1):
            parts = [f"{score_text(adds)} {name}" for name, adds in shares[:most]]
            more = f" + {len(shares) - most} more" if shares[most:] else ""
            text = f"= {' + '.join(parts)}{more}"
            if width_of(text) < width - len(start) or most == 1:
                return _labelled(start, text, width)
        return _labelled(start, f"by {self.snapshot.settings.strategy}", width)

    def _answer_lines(self, consequences: list[Consequence], width: int) -> list[Line]:
        texts = tuple(describe_cell(each.cell, self.column) for each in consequences)
        room = min(max(map(width_of, texts), default=0), width * 2 // 5)
        return [
            [
                Span(
                    "→ " if self._came(each) else "if ", "accent" if self._came(each) else "muted"
                ),
                Span(fit(text, room + self._came(each)), "strong" if self._came(each) else "plain"),
                Span(f" {words.chance(each.chance):>4} ", "accent"),
                Span(fit(self._effect(each, width - room - 9), width - room - 9), "muted"),
            ]
            for each, text in zip(consequences, short_names(texts, room), strict=True)
        ]

    def _effect(self, each: Consequence, width: int) -> str:
        before, after, leader = self.snapshot.standing, each.standing, self.explanation.leader
        assert after is not None
        out, better, worse = _moved(before, after)
        parts = []
        if out.any():
            is_named = out.sum() <= 2 and not self.hides_models
            parts.append(f"{self._listed(out, width) if is_named else out.sum()} out")
        if (fall := before.regret[leader] - after.regret[leader]) and not self.hides_models:
            parts.append(f"★ regret −{self.snapshot.loss.number(fall)}")
        if better.any() or worse.any():
            parts.append(f"{better.sum()} better, {worse.sum()} worse")
        while parts[1:] and width_of(" · ".join(parts)) > width:
            parts.pop()
        return " · ".join(parts) or "no bar moves"

    def _listed(self, models: Bools, width: int, most: int = 12) -> str:
        return listed((self._names(width)[model] for model in np.flatnonzero(models)), most)

    def _consequence_in_full(self, each: Consequence, width: int) -> list[Line]:
        before, after, leader = self.snapshot.standing, each.standing, self.explanation.leader
        assert after is not None
        note = f"  estimated chance {words.chance(each.chance)}"
        if each.typical != each.cell:
            note += f"; worked out for {describe_cell(each.typical, self.column)}"
        came = [Span("  ← the answer fell here", "accent")] if self._came(each) else []
        title = Span(f"If it is {describe_cell(each.cell, self.column)}", "strong")
        lines: list[Line] = [[title, Span(note, "muted"), *came]]
        if self.hides_models:
            return [*lines, [Span("  " + self._effect(each, width))]]
        regrets = [self.snapshot.loss.number(of.regret[leader]) for of in (before, after)]
        change = f"stays {regrets[0]}" if regrets[0] == regrets[1] else " → ".join(regrets)
        parts = [("★ regret", change)]
        labels = "go out", "upper end falls", "lower end rises"
        for label, models in zip(labels, _moved(before, after), strict=True):
            if models.any():
                parts.append((label, self._listed(models, width)))
        for label, text in parts:
            lines += hanging(Span(f"  {label:<17}", "muted"), text, "plain", width)
        return lines

    def _rival_table(self, rivals: tuple[RivalShare, ...], title: str, width: int) -> list[Line]:
        if not rivals:
            return []
        names, most = self._names(width), self.explanation.rivals[0].adds
        room = max(len("other rival"), *map(width_of, names))
        header = f"{title:<{room}}  J  may lead ★ by" + ("" if most is None else "   adds")
        lines: list[Line] = [[], [Span(header, "strong")]]
        for rival in rivals:
            lead = self.snapshot.loss.number(rival.lead)
            line = [Span(f"{fit(names[rival.model], room)}  {rival.separates:d}  {lead:>13}")]
            if rival.adds is not None:
                bar = "▆" * round(min(20, width - room - 27) * rival.adds / (most or 1))
                line += [Span(f"{score_text(rival.adds):>7} "), Span(bar, "accent")]
            lines.append(line)
        return lines


def _labelled(label: str, text: str, width: int) -> Line:
    return [Span(f"{label} ", "strong"), Span(fit(text, width - len(label) - 1), "muted")]


def _moved(before: Standing, after: Standing) -> tuple[Bools, Bools, Bools]:
    """Of the undominated: who goes out, whose upper end falls, and whose lower end rises."""
    is_in = before.is_undominated
    return (
        is_in & ~after.is_undominated,
        is_in & (after.high < before.high),
        is_in & (after.low > before.low),
    )
