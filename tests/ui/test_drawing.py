from race_tui.support.text_table import columns_text
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.spans import fit
from race_tui.ui.widgets.sparkline import sparkline


def text(spans):
    return "".join(span.text for span in spans)


def test_bars_share_the_axis_of_their_ticks():
    axis = Axis(0, 20, 21)
    assert axis.ticks() == "0    5   10   15   20"
    assert text(axis.bar(5, 12)) == "     ├──────┤        "
    assert text(axis.bar(17, 99, dotted=True)) == "                 ├┄┄┤"
    assert text(Axis(3, 3, 4).bar(3, 3)) == "│   "


def test_a_bar_touches_the_mark_only_if_it_holds_it():
    axis = Axis(0, 1, 11)
    assert text(axis.bar(0.501, 0.8, mark=0.5)) == "     ┊├─┤  "
    assert text(axis.bar(0.499, 0.499, mark=0.5)) == "    │┊     "
    assert text(axis.bar(0.3, 0.8, mark=0.5)) == "   ├─┼──┤  "


def test_a_sparkline_keeps_both_ends_of_a_long_series():
    assert sparkline(range(600, -1, -1), 7) == "▇▆▅▄▃▂▁"
    assert sparkline([0, 0], 8) == "▁▁"


def test_wide_characters_count_twice():
    assert fit("年齢年齢", 6) == "年齢 …"
    assert columns_text(["name", "n"], [["年齢年", "10"]]) == "name     n\n年齢年  10"
