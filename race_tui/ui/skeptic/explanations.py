"""The help screen's text, for someone who has not read the publication."""

from race_tui.skeptic.io.listing import MOST_VARIED
from race_tui.skeptic.sets.credal import Criterion
from race_tui.ui.help import HelpSection

GENERAL = (
    HelpSection(
        "Labels",
        "A label is a yes-or-no question, with 1 for yes. Its probability is known only to lie "
        "in a range, drawn as a bar. If the whole bar is on one side of the dotted one-half "
        "line, the prediction is 0 or 1. If it touches the line, the data supports neither, and "
        "the prediction is *.",
    ),
    HelpSection(
        "Label vectors",
        "A vector answers all the labels at once, one digit each, in the order of the label "
        "list. Its bar runs from the fewest to the most labels that it can be expected to get "
        "wrong. Further left is better. ✓ marks the vectors that are kept, and ✗ the others. "
        f"With more than {MOST_VARIED} independent labels, the digits are those of the "
        f"{MOST_VARIED} least certain, and the rest take their likelier value.",
    ),
    HelpSection(
        "Undominated",
        "A vector is beaten, or dominated, if one other vector is better for all the "
        "probabilities that the ranges allow. Their bars may still overlap, since a bad case for "
        "one can be a bad case for both. The undominated vectors are the skeptical answer.",
    ),
    HelpSection(
        "Exact and outer",
        "The outer count takes every way to fill in the stars. It looks at each label alone, so "
        "it can hold beaten vectors when labels depend on each other. The exact count holds none. "
        "For independent labels the two are equal.",
    ),
    HelpSection(
        "Criteria",
        "\n".join(f"{each.heading} keeps the vectors {each.meaning}." for each in Criterion),
    ),
)

TREES = (
    HelpSection(
        "Widening",
        "Widening adds the same doubt to both ends of every range that you gave, to show how "
        "much the answer depends on them. Your file does not change.",
    ),
)

ROWS = (
    HelpSection(
        "Caution, s",
        "The ranges allow for s more training rows that could be anything. With s = 0 the model "
        "is plain naive Bayes and nearly always answers. A larger s, or less data, gives wider "
        "ranges and more stars.",
    ),
    HelpSection(
        "Independent labels or a chain",
        "Independent labels (binary relevance) are each predicted from the row's cells alone. In "
        "a chain, a label also depends on those before it, and on any that you have settled.",
    ),
    HelpSection(
        "Settling labels",
        "Go to a star and press 0 or 1. The answer is saved at once in a copy of the new rows, "
        "never in your own file. The model's predictions are not saved there, so the copy is fit "
        "to train on: add it with --also.",
    ),
)
