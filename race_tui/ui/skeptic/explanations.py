"""The help screen's text, for someone who has not read the publication."""

from race_tui.skeptic.sets.credal import Criterion
from race_tui.ui.help import HelpSection
from race_tui.ui.skeptic.hamming_listing import MOST_VARIED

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
        f"With more than {MOST_VARIED} labels outside a tree, the digits are those of the "
        f"{MOST_VARIED} least certain, and the rest take their safest value.",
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
        "Losses",
        "Hamming loss counts wrong labels. Ranking loss asks for the labels in order, likeliest "
        "first, and counts the pairs in which a 0 stands above a 1; the place column shows where "
        "each label may stand. F1 rewards the overlap between the labels that are predicted to "
        "be 1 and those that are, so it may take a label that is less likely than not; the F1 "
        "column shows where its best vectors agree. The says column is always for Hamming loss.",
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
        "Cross-validated error",
        "The second line says how often the model was wrong, among the labels that it answered, "
        "on training rows that it was not fitted to. It is an estimate for rows like those.",
    ),
    HelpSection(
        "Caution",
        "A higher caution, or less data, gives wider ranges and more stars, and usually fewer "
        "errors among the answers. At 0 the model nearly always answers.",
    ),
    HelpSection(
        "Models",
        "The ensemble fits one model many times, with other weights on the training rows each "
        "time, and a range covers all the fits. The naive model is naive Bayes that allows for s "
        "more training rows that could be anything. In a naive chain, a label also depends on "
        "those before it, and on any that you have settled.",
    ),
    HelpSection(
        "Settling labels",
        "Go to a star and press 0 or 1. The answer is saved at once in a copy of the new rows, "
        "never in your own file. The model's predictions are not saved there, so the copy is fit "
        "to train on: add it with --also.",
    ),
)
