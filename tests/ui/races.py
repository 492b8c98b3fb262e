"""Small sessions, and the race app on them."""

from contextlib import contextmanager
from functools import partial

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.precomputed import PrecomputedPool
from race_tui.race.settings import Settings
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.table.table import Table, TextColumn
from race_tui.ui.app import RaceApp
from race_tui.ui.browser import browser_screen
from race_tui.ui.navigation import StartRace
from race_tui.ui.race.screens.replay import replay_screen
from tests.making import linear, options, pool_of, random_linear, random_problem, table_of
from tests.ui.driving import driving


def numbers_problem(**more):
    """Four open numbers from -5 to 5. m1 is right on positive ones, and m2 on negative ones."""
    table = table_of([[(-5, 5)]] * 4, [1] * 4)
    return Problem(table, pool_of(table, [linear(0, 1), linear(0, -1)]), "signs", **more)


def labels_problem(classes, text="a note", models=None):
    """Five rows of unknown class. Each model always predicts one of the classes."""
    columns = (
        TextColumn("[note]", (text,) * 5, "free text"),
        table_of([[(1, 1)]] * 5, [0] * 5).columns[0],
        options("label", classes, np.ones((5, len(classes)))),
    )
    table = Table(tuple("12345"), columns, "label")
    trees = [{"kind": "tree", "nodes": [{"class": at}]} for at in range(models or len(classes))]
    return Problem(table, pool_of(table, trees), "notes")


def predictions_problem(rows=60, classes=3, truth=False):
    """Unlabelled rows, and four models' predictions. Their names differ only at the end."""
    rng, names = np.random.default_rng(0), [f"kind {at + 1}" for at in range(classes)]
    labels = rng.integers(classes, size=rows)
    is_right = rng.random((rows, 4)) < [0.9, 0.7, 0.6, 0.5]
    predictions = np.where(is_right, labels[:, None], rng.integers(classes, size=(rows, 4)))
    table, true = (
        Table(tuple(f"r{row}" for row in range(rows)), (options("label", names, flags),), "label")
        for flags in (np.ones((rows, classes)), np.eye(classes)[labels])
    )
    models = tuple(f"vendor/very-long-model-name-{size}b" for size in (70, 13, 8, 7))
    pool = PrecomputedPool(models, Layout.of(table), predictions)
    return Problem(table, pool, "votes", truth=true if truth else None)


def simulated_problem():
    rng = np.random.default_rng(3)
    table, truth = random_problem(rng, 12)
    models = [random_linear(rng, Layout.of(table), grid=False) for _ in range(6)]
    return Problem(table, pool_of(table, models), "made-up", truth=truth)


def played(path, strategy="racing"):
    with Session.create(simulated_problem(), Settings(strategy), path) as session:
        while session.race.status == "running":
            session.ask_truth()
    return session


@contextmanager
def showing(first, size=(80, 24)):
    with driving(RaceApp(first), size) as screen:
        screen.wait_until(lambda: screen.app.screen.__class__.__name__ != "Waiting")
        screen.settle()
        yield screen


def replaying(path, step=0, size=(80, 24)):
    return showing(partial(replay_screen, path, step), size)


def browsing(folder=None, size=(80, 24)):
    return showing(partial(browser_screen, folder), size)


def racing(problem, path, size=(80, 24), **settings):
    chosen = Settings(**{"strategy": "racing", **settings})
    return showing(StartRace(lambda _: Session.create(problem, chosen, path)), size)


def saved_moves(path):
    return Session.open(path).race.moves
