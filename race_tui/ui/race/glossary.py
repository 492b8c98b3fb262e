"""The help screen's text, for someone who has not read the publication."""

from race_tui.ui.help import HelpSection

SECTIONS = (
    HelpSection(
        "The race",
        "Some cells of the table are open: a range, a choice of classes, or a blank. So the number "
        "of rows that a model gets wrong is only known to lie in a range, drawn as a bar. Further "
        "left is better. Each answer may narrow the bars. The race asks what matters most, and "
        "stops once no answer could let another model beat the winner. In a simulation, hidden "
        "true values give the answers.",
    ),
    HelpSection(
        "Undominated",
        "A model is out (✗), or dominated, once one other model makes fewer errors whatever the "
        "open cells hold. Their bars may still overlap, since a bad case for one can be a bad case "
        "for both. The undominated models are those still in the race. A proof need not put them "
        "all out: it is enough that none can beat the winner.",
    ),
    HelpSection(
        "Leader and regret",
        "The leader (★) is the present best guess. A model's regret is how many errors it can at "
        "worst be behind the best model. That is a guarantee: you can stop at any time and rely on "
        "it. At regret 0 the model is proven best, on this table and among these models. The "
        "screen quotes the lowest regret, which need not be the leader's.",
    ),
    HelpSection(
        "Score, E and J",
        "The strategy gives each question a score, divided by its price if you set costs, and the "
        "highest is asked first. E is 1 if the answer may narrow the leader's bar. J is 1 for each "
        "rival (◆) against which the answer may strengthen the leader's case, and ΣJ counts those "
        "rivals. An answer with neither may still count together with another in its row.",
    ),
    HelpSection(
        "Answering",
        "For a number, just type it and press enter. For a class or category, press the key beside "
        "it. If you know only part, type a narrower range (3-4, <5), or press enter and type "
        "several names or keys (cat|dog, 1|3). An answer outside what is recorded is refused; if "
        "it is the record that is wrong, ! then corrects it. An answer is on disk before it is "
        "shown, so you can quit at any time and resume.",
    ),
    HelpSection(
        "Safe bounds",
        "For some models and cells the tightest bounds are too costly to work out, and the screen "
        "says “safe, not exact”. Nothing that it claims is then wrong, but a proof may take more "
        "questions.",
    ),
)
