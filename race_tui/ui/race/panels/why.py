"""The panel that explains a question, or tells the last answers while steps play."""

from race_tui.session.history import Step
from race_tui.session.reports import story
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.panels.row import row_lines
from race_tui.ui.race.reasons import Reasons, Subject
from race_tui.ui.task import Task
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.text_lines import ScrollingText


class WhyPanel(ScrollingText):
    """The explanation is worked out after the frame is drawn."""

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._work = Task(self, draws_first=True)

    def explain(self, subject: Subject) -> None:
        frame, table = subject.frame, subject.frame.snapshot.table
        step = subject.asked or (frame.recent[-1] if frame.recent else None)
        label = "Answer: " if subject.asked else "Last: "
        told: list[Line] = [[Span(label, "muted"), *step_line(frame, step)], []] if step else []

        def draw(reasons: Reasons) -> None:
            cell = table, table.row_ids.index(subject.row), subject.column
            self.show(lambda width: [*told, *reasons.lines(width), [], *row_lines(*cell, width)])

        self.border_title = content([Span(subject.title, "strong")])
        self.show(lambda width: told)
        self._work.run(subject.reasons, draw)

    def narrate(self, frame: Frame) -> None:
        """For steps that come too fast for an explanation to be read."""
        self._work.cancel()
        self.border_title = "Last answers"
        lines = [step_line(frame, step) for step in reversed(frame.recent)]
        self.show(lambda width: lines[: max(1, self.size.height // 2)])


def step_line(frame: Frame, step: Step) -> Line:
    """An answer, and whom it put out, back in or in the lead."""
    news = [
        Span(f" {glyph} {names[0] if len(names) == 1 else f'{len(names)} models'} {what}", "good")
        for glyph, names, what in (
            ("✗", step.eliminated, "out"),
            ("·", step.returned, "back in"),
            ("·", (step.leader,) * step.changed_leader, "leads"),
        )
        if names
    ]
    return [Span(story.move_text(step.answer, frame.snapshot.table)), *news]
