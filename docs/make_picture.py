"""Draws docs/race.svg from the real app: the demo, paused late in its race.

Run it as `python docs/make_picture.py`.
"""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from race_tui import Blurring, Session, Settings
from race_tui.session.problem import Sources, prepare
from race_tui.ui.race import openers
from race_tui.ui.race.app import RaceApp
from race_tui.ui.race.board import Board

SIZE = (120, 32)
MOST_UNDOMINATED = 15


def telling_step(session: Session) -> int:
    """The first at which both kinds of model are in view, or else the last but one."""
    counts = [milestone.undominated for milestone in session.race.course[:-1]]
    return next(
        (at for at, count in enumerate(counts) if count <= MOST_UNDOMINATED), len(counts) - 1
    )


async def picture(session: Session) -> str:
    app = RaceApp(openers.race(lambda _: session))
    async with app.run_test(size=SIZE) as pilot:
        while not isinstance(app.screen, Board):
            await asyncio.sleep(0.001)
        await pilot.press("space")
        await pilot.pause(0.5)
        assert not app.screen.has_ended
        return app.export_screenshot(title="race-tui", simplify=True)


def main() -> None:
    settings = Settings()
    problem = prepare(Sources("wine", blurring=Blurring()), settings)
    with TemporaryDirectory() as folder:
        with Session.create(problem, settings, Path(folder, "whole.jsonl")) as whole:
            while whole.race.status == "running":
                whole.ask_truth()
        part = whole.branch(telling_step(whole), path=Path(folder, "part.jsonl"))
        svg = asyncio.run(picture(part))
    # The picture fetches no fonts, and falls back on the reader's own.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    Path(__file__).with_name("race.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
