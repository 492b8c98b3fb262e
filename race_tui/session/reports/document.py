"""A session as the JSON document that scripts read."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from race_tui.race.race import Race
from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict import words
from race_tui.race.verdict.figures import Figure
from race_tui.session.history import history
from race_tui.session.reports.by_class import chosen_models, confusion_document
from race_tui.session.session import Session
from race_tui.table.notation.cells import cell_document


def report_document(
    session: Session, race: Race, top: int, pairs: bool = False, detailed: Sequence[str] = ()
) -> dict[str, Any]:
    """The state, and the history that led to it."""
    steps = history(session)[: race.step]
    return state_document(session, race, top, pairs, detailed) | {
        "history": [step.facts(race.loss) for step in steps],
        "questions_by_column": Counter(step.answer.column for step in steps),
    }


def state_document(
    session: Session, race: Race, top: int, pairs: bool, detailed: Sequence[str] = ()
) -> dict[str, Any]:
    """`race` is the session's, perhaps at an earlier step. Amounts are in the user's units."""
    snapshot, loss, standing, names = race.snapshot(), race.loss, race.standing, race.pool.names
    questions = [] if snapshot.winner else snapshot.ranking[: top or None]
    document = {
        **verdict_document(snapshot),
        "session": str(session.path),
        "step": snapshot.step,
        "open_cells": snapshot.open_cells,
        "reused": session.problem.reused,
        "leader_code": session.problem.code_of(snapshot.leader),
        "within": loss.amount(snapshot.tolerance),
        "confidence": snapshot.settings.confidence,
        "questions_left": msgspec.to_builtins(snapshot.questions_left),
        "loss": loss.noun(snapshot.scope.scoring),
        "penalties": [
            {"class": true, "predicted": predicted, "penalty": penalty}
            for true, predicted, penalty in loss.stated()
        ],
        "limits": list(snapshot.scope.limits),
        "minimin": names[standing.minimin],
        "maximin": names[standing.first_by(standing.high, standing.low)],
        "undominated": snapshot.undominated,
        "tied": snapshot.tied,
        "bounds": "exact" if snapshot.is_exact else "safe",
        "strategy": snapshot.settings.strategy,
        "spent": snapshot.spent,
        "skipped": [{"row": skip.row, "column": skip.column} for skip in snapshot.skipped],
        "test_accuracy": msgspec.to_builtins(session.accuracy_at(snapshot.step)),
        "models": _models(race, detailed),
        "queries": [
            {
                "row": question.row,
                "column": question.column,
                **cell_document(question.known),
                "score": question.score,
                "value": question.value,
                "E": int(question.narrows),
                "J": question.separates,
                **({"texts": snapshot.table.texts(question.row_number)} if loss.items else {}),
            }
            for question in questions
        ],
    }
    if pairs:
        among = standing.undominated.tolist()
        document["pairs"] = {
            names[k]: {
                names[other]: loss.amount(standing.pairs[k, other]) for other in among if other != k
            }
            for k in among
        }
    return document


def verdict_document(snapshot: Snapshot) -> dict[str, Any]:
    """The keys that the state opens with. Scores are shares."""
    verdict, scoring, baseline = snapshot.verdict, snapshot.scoring, snapshot.scoring.baseline
    assert verdict.facts is not None
    facts, new_rows, against = verdict.facts, verdict.new_rows, verdict.facts.against
    return {
        "status": verdict.status,
        "winner": verdict.winner,
        "leader": verdict.leader,
        "label": verdict.scope.label,
        "metric": verdict.settings.metric,
        "score": _figure(scoring.score) | {"new_rows": new_rows and _rounded(new_rows.range)},
        "baseline": baseline and {"name": baseline.name, "value": _rounded(baseline.value)},
        "cost_per_row": facts.cost
        and _figure(facts.cost) | {"baseline": baseline and baseline.cost},
        "warnings": words.warnings(verdict),
        "against": against
        and {
            "model": against.model,
            "outcome": against.outcome,
            "challenger": against.challenger,
            "difference": _rounded(against.difference.value),
            "range": _rounded(against.difference.range),
            "basis": against.difference.basis,
        },
        "as_good": new_rows and new_rows.as_good,
        "gain_left": _rounded(facts.gain_left),
        "chance_difference": _rounded(facts.new_rows.chance),
        "by_class": {
            name: {measure: _figure(figure) for measure, figure in figures.items()}
            for name, figures in scoring.by_class().items()
        },
    }


def _figure(figure: Figure) -> dict[str, Any]:
    return {"value": _rounded(figure.value), "range": _rounded(figure.range), "basis": figure.basis}


def _rounded(shares: float | tuple[float, float]) -> Any:
    return np.round(shares, 12).tolist()


def _models(race: Race, detailed: Sequence[str]) -> list[dict[str, Any]]:
    snapshot = race.snapshot()
    models = [each | {"confusion": None} for each in msgspec.to_builtins(snapshot.runners)]
    for model in chosen_models(snapshot, detailed):
        models[model]["confusion"] = confusion_document(race.confusion(model), whole=bool(detailed))
    return models
