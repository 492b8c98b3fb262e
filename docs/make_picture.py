"""Draws docs/race.svg from the real app, in mid-race. Run it as `python docs/make_picture.py`."""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from race_tui import Blurring, Recipe, Session
from race_tui.session.prepare import start_session
from race_tui.session.spec import RaceSpec
from race_tui.ui.app import RaceApp
from race_tui.ui.navigation import StartRace
from race_tui.ui.race.panels.board import Board

SIZE = (120, 36)
# Few enough for the undominated and the eliminated to be in view together.
MODELS = 16


async def picture(session: Session) -> str:
    app = RaceApp(StartRace(lambda _: session))
    async with app.run_test(size=SIZE) as pilot:
        while not app.screen.query(Board):
            await pilot.pause(0.05)
        await pilot.pause(0.5)
        assert not app.screen.query_one(Board).frame.has_ended
        return app.export_screenshot(title="race-tui", simplify=True)


def main() -> None:
    spec = RaceSpec("wine", models=Recipe("tree", MODELS), oracle=Blurring("both", train_share=0.3))
    with TemporaryDirectory() as folder:
        path = Path(folder, "simulated.jsonl")
        with start_session(spec, path) as session:
            while session.race.status == "running" and session.outcome.undominated > MODELS * 0.6:
                session.ask_truth()
        by_hand = session.branch(session.race.step, by_hand=True, path=path.with_stem("by-hand"))
        svg = asyncio.run(picture(by_hand))
    # The picture fetches no font, and keeps its columns in the reader's own.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    Path(__file__).with_name("race.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
