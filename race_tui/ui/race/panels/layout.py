"""Where each panel stands, and which ones are shown. It follows the job and the terminal's size."""

from dataclasses import dataclass
from typing import Literal

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from race_tui.table.table import CategoryColumn, Table, TextColumn
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.panels.ask import AskPanel
from race_tui.ui.race.panels.details import ModelDetails
from race_tui.ui.race.panels.models import ModelList
from race_tui.ui.race.panels.questions import QuestionList
from race_tui.ui.race.panels.recent import RecentPanel
from race_tui.ui.race.panels.standing import EndingPanel, StandingPanel
from race_tui.ui.race.panels.why import WhyPanel

Job = Literal["answering", "watching", "replaying"]

_FEW_MODELS = 10
_LONG_TEXT = 80
_SHORT_LIST = 4
_LOW, _TALL = 24, 32


@dataclass(frozen=True)
class View:
    """What the person is looking at."""

    is_asking: bool
    is_row_alone: bool
    on_models: bool
    can_explain: bool


class Panels(Horizontal):
    """Two columns. With long texts, many classes or few models, the question gets one of them."""

    DEFAULT_CSS = """
    Panels #left { width: 50%; }
    Panels ModelList, Panels QuestionList, Panels EndingPanel { height: 1fr; }
    Panels StandingPanel { max-height: 45%; }
    Panels AskPanel { height: 2fr; }
    Panels WhyPanel, Panels RecentPanel { height: 6; }
    Panels.tall WhyPanel { height: 11; }
    Panels.tall AskPanel Picker { height: 9; }
    Panels.tall RecentPanel { height: 8; }
    Panels.watching.ranked #left { width: 54%; }
    Panels.watching WhyPanel { height: 10; }
    Panels.watching AskPanel { height: 4fr; }
    Panels.replaying WhyPanel { height: 2fr; }
    Panels.reading #left { width: 46%; max-width: 72; }
    Panels.reading.ranked ModelList { height: auto; max-height: 50%; }
    """

    def __init__(self, frame: Frame, job: Job, ask: AskPanel | None) -> None:
        super().__init__(classes=job)
        self._job, self._ask = job, ask
        self.models, self.details = ModelList(classes="panel"), ModelDetails()
        self.questions = QuestionList(
            frame, "Next questions" if job == "replaying" else "Questions"
        )
        self.standing, self.ending = StandingPanel(), EndingPanel()
        self.why, self.recent = WhyPanel(), RecentPanel()
        self._left, self._right = Vertical(id="left"), Vertical()
        self._row_needs_room = _needs_room(frame.problem.table)
        has_few_models = len(frame.snapshot.pool) <= _FEW_MODELS
        self.set_class(job == "answering" and (self._row_needs_room or has_few_models), "reading")

    def compose(self) -> ComposeResult:
        below_models: list[Widget]
        right: list[Widget]
        if self._ask is None:
            below_models, right = [], [self.why, self.questions]
        elif self._job == "watching":
            below_models, right = [], [self._ask, self.why, self.questions, self.recent]
        elif self.has_class("reading"):
            below_models, right = [self.questions, self.recent], [self._ask, self.why]
        else:
            below_models, right = [self.why], [self._ask, self.questions, self.recent]
        with self._left:
            yield from (self.models, self.standing, *below_models)
        with self._right:
            yield from (self.ending, *right)
        yield self.details

    def show(self, frame: Frame, view: View) -> None:
        height = self.app.size.height
        is_tall = height >= _TALL
        is_watched = self._job == "watching" and not view.is_asking
        has_race = not (view.is_row_alone or view.on_models)
        needs_room = self._row_needs_room if self._job == "answering" else view.is_asking
        self._left.display = view.on_models or not view.is_row_alone
        self.details.display, self._right.display = view.on_models, not view.on_models
        self.ending.display = has_race and frame.has_ended
        self.questions.display = has_race and not frame.has_ended
        self.why.display = has_race and view.can_explain and (is_tall or not needs_room)
        self.recent.display = has_race and (is_tall or (is_watched and not frame.has_ended))
        if self._ask is not None:
            self._ask.display = view.is_asking
        is_brief = not (is_tall or is_watched or frame.has_ended)
        self.standing.show_frame(frame, is_brief=is_brief, is_tall=is_tall)
        self.set_class(is_tall, "tall")
        self.set_class(self.questions.display and height >= _LOW, "ranked")


def _needs_room(table: Table) -> bool:
    """Whether a question may come with a long text, or with a long list of names."""
    texts = (column.texts[:200] for column in table.columns if isinstance(column, TextColumn))
    asked = (c for c in table.columns if isinstance(c, CategoryColumn) and c.open.any())
    has_long_texts = any(len(text) > _LONG_TEXT for column in texts for text in column)
    return has_long_texts or any(len(column.named) > _SHORT_LIST for column in asked)
