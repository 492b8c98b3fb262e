"""Reading free-text outputs, and scoring them in shares of the items."""

import numpy as np
import pandas as pd
import pytest

from race_tui import InputError, Race, ReadOptions, Settings, read_outputs, read_predictions
from race_tui.table.convert import table_from_frame

ITEMS = pd.DataFrame({"id": ["a", "b", "c"], "question": ["2 + 2?", "A pet?", "Print it"]})
WIDE = pd.DataFrame(
    {"id": ["a", "b", "c"], "m1": ["4", "None", "x\n  y"], "m2": ["4", "cat", ""]},
)
LONG = WIDE.melt("id", var_name="model", value_name="output").query("output != ''")
GIVEN = {"m1": ["4", "None", "x\n  y"], "m2": ["4", "cat", ""]}


def given(own):
    """Each model's outputs, item by item."""
    table, pool = own
    texts = np.array(table.column("output").texts)
    return {
        name: texts[pool.predictions[:, at] == 0].tolist() for at, name in enumerate(pool.names)
    }


def test_equal_outputs_share_a_row_and_a_blank_one_is_wrong_unasked():
    table, _ = own = read_outputs(ITEMS, WIDE)
    assert given(own) == GIVEN
    assert (len(table), table.open_cells) == (5, 4)
    blank = table.column("output").texts.index("")
    assert table.label.cell(blank).names == {"wrong"}


@pytest.mark.parametrize("layout", ["wide", "long", "files"])
@pytest.mark.parametrize("is_table", [False, True])
def test_every_layout_gives_the_same_race_and_shows_only_the_item(tmp_path, layout, is_table):
    long = LONG.merge(ITEMS).assign(seconds=range(len(LONG)))
    frames = {
        "wide": {"all": ITEMS.merge(WIDE)},
        "long": {"all": long},
        "files": {name: lines.drop(columns="model") for name, lines in long.groupby("model")},
    }[layout]
    paths = [tmp_path / f"{name}.csv" for name in frames]
    for path, frame in zip(paths, frames.values(), strict=True):
        frame.to_csv(path, index=False)
    own = read_outputs(paths[0] if is_table else ITEMS[["id"]], paths)
    assert given(own) == GIVEN
    assert own.table.texts(0) == {"id": "a", "question": "2 + 2?", "output": "4"}


def test_a_reference_is_shown_and_an_ignored_model_does_not_race():
    frame = ITEMS.merge(WIDE).assign(expected_output=["4", "dog", "x"], m3="5", Remarks="")
    own = read_outputs(ITEMS, frame, ReadOptions(ignore=("m3",)))
    assert given(own) == GIVEN
    assert own.table.texts(0)["expected_output"] == "4"


def test_a_long_file_with_two_unnamed_columns_asks_which_holds_the_outputs():
    frame = LONG.rename(columns={"output": "said"}).assign(seconds=range(len(LONG)))
    with pytest.raises(InputError, match="as_model='said'"):
        read_outputs(ITEMS, frame)
    assert given(read_outputs(ITEMS, frame, as_model=["said"])) == GIVEN


def test_the_extract_comes_before_outputs_are_compared():
    frame = pd.DataFrame({"id": ["a"], "m1": ["3? No: 4"], "m2": ["It is 4."], "m3": ["four"]})
    own = read_outputs(ITEMS[:1], frame, extract=r"\d+")
    assert given(own) == {"m1": ["4"], "m2": ["4"], "m3": [""]}
    assert own.table.open_cells == 1


def test_ids_and_order_follow_the_text_and_not_the_model():
    first = read_outputs(ITEMS, WIDE).table
    swapped = read_outputs(ITEMS, WIDE[["id", "m2", "m1"]].rename(columns={"m1": "new"})).table
    assert first.row_ids == swapped.row_ids
    assert first.column("output").texts == swapped.column("output").texts


def test_outputs_whose_short_digests_agree_stay_apart():
    frame = pd.DataFrame({"id": ["a"], "m1": ["4163"], "m2": ["8864"]})
    table, _ = own = read_outputs(ITEMS[:1], frame)
    assert len({row[:8] for row in table.row_ids}) == 1
    assert given(own) == {"m1": ["4163"], "m2": ["8864"]}


def made_up(items, shares, seed=0):
    """A race's table and pool, and each model's true share. Only the output "ok" is right."""
    rng = np.random.default_rng(seed)
    is_right = rng.random((items, len(shares))) < shares
    texts = np.where(is_right, "ok", rng.choice(["no", "nope", "never"], is_right.shape))
    frame = pd.DataFrame(texts).add_prefix("m")
    ids = pd.DataFrame({"id": [f"q{at}" for at in range(items)]})
    return *read_outputs(ids, ids.join(frame)), is_right


def test_scores_and_the_tolerance_are_shares_of_the_items():
    table, pool, is_right = made_up(50, [0.9, 0.6, 0.5])
    race = Race(table, pool, Settings(within="10%", against="m1"))
    assert race.tolerance == 5
    for row, output in zip(table.row_ids, table.column("output").texts, strict=True):
        race.answer(row, "judgment", "right" if output == "ok" else "wrong")
    snapshot, shares = race.snapshot(), is_right.mean(axis=0)
    assert snapshot.scoring.scores.value == pytest.approx(shares)
    assert snapshot.verdict.score.range == pytest.approx((shares[0],) * 2)
    assert snapshot.verdict.facts.against.difference.value == pytest.approx(shares[0] - shares[1])
    chance = 1.96 * np.sqrt(shares[0] * (1 - shares[0]) / 50)
    assert snapshot.verdict.new_rows.chance == pytest.approx(chance)


@pytest.mark.parametrize("budget", [None, 90])
def test_a_measurement_draws_only_the_leaders_outputs(budget):
    table, pool, is_right = made_up(400, [0.8, 0.4, 0.3])
    race = Race(
        table, pool, Settings(confidence=0.9, within="20%", measure=0.08, seed=1, budget=budget)
    )
    drawn = []
    while (snapshot := race.snapshot()).status.is_asking:
        question = snapshot.ranking[0]
        drawn += [question.row_number] * bool(snapshot.rows_to_measure)
        said = table.texts(question.row_number)["output"]
        race.answer(question.row, question.column, "right" if said == "ok" else "wrong")
    assert len(drawn) > 20 and (pool.predictions[drawn, 0] == 0).all()
    low, high = snapshot.verdict.score.range
    assert snapshot.verdict.score.basis == "measured"
    assert low <= is_right[:, 0].mean() <= high and (budget or high - low <= 0.16)


@pytest.mark.parametrize(
    "setting", [{"metric": "macro-f1"}, {"penalties": {"wrong": 2}}, {"random_labels": True}]
)
def test_settings_for_classes_are_refused(setting):
    with pytest.raises(InputError, match="does not apply to outputs"):
        Race(*read_outputs(ITEMS, WIDE), Settings(**setting))


def test_free_text_as_predictions_is_refused_unless_it_is_stated_to_be_classes():
    frame = pd.DataFrame({model: [f"town{at}" for at in range(30)] for model in "ab"})
    table = table_from_frame(pd.DataFrame({"x": range(30)}), ReadOptions(unlabelled=True))
    with pytest.raises(InputError, match=r"(?s)free text.*outputs="):
        read_predictions(table, frame)
    assert len(read_predictions(table, frame, as_model=["a"]).table.classes) == 30
