"""The help screen's text, for someone who has not read the publication."""

from race_tui.ui.help import HelpSection

SECTIONS = (
    HelpSection(
        "The race",
        "Some cells of the table are open: a range, a choice of classes, or a blank. So a model's "
        "errors are only known to lie in a range, drawn as a bar. The thin line is certain, the "
        "thick one is likely, and further left is better. The race asks what matters most, and "
        "ends once no answer could let another model beat the winner. In a simulation, hidden "
        "true values give the answers.",
    ),
    HelpSection(
        "Estimate, confident, proven",
        "The thick range, the chance of being best and the answers left are estimates: they can "
        "be wrong, and they never end a race. Models that tie all count as best, so the chances "
        "may add up to more than 100%, and a real chance is 5% or more. If you ask for a "
        "confidence, the race draws some questions at random, and ends once it is that confident. "
        "A proof holds whatever the open cells contain.",
    ),
    HelpSection(
        "Undominated",
        "A model is out (✗), or dominated, once one other model does better whatever the open "
        "cells hold. Their bars may still overlap, since a bad case for one can be a bad case "
        "for both. The undominated models are those still in the race. A proof need not put them "
        "all out: it is enough that none can beat the winner.",
    ),
    HelpSection(
        "Leader and regret",
        "The leader (★) is the present best guess. A model's regret is how far it can at worst be "
        "behind the best model, in errors or in your penalties. That is a guarantee: you can stop "
        "at any time and rely on it. At regret 0 the model is proven best, on this table and among "
        "these models. The lowest regret of any model need not be the leader's.",
    ),
    HelpSection(
        "Score, E and J",
        "The strategy gives each question a score, divided by its price if you set costs, and the "
        "highest is asked first. E is 1 if the answer may narrow the leader's bar. J is 1 for each "
        "rival (◆) against which the answer may strengthen the leader's case, and ΣJ counts those "
        "rivals. An answer with neither may still count together with another in its row. Beside "
        "each possible answer, “4 better” means that it would lower the upper end of four bars, "
        "and “4 worse” that it would raise the lower end of four.",
    ),
    HelpSection(
        "Answering",
        "Type a number and press enter. For a class, press the key beside it, or type its name or "
        "the start of it. If you know only part, type a narrower range (3-4, <5) or several names "
        "(cat|dog). An answer outside what is recorded, or with a new name, is refused until you "
        "confirm it with !. A letter that starts a name is never a command: use the command's ^ "
        "key, or ^p. An answer is on disk before it is shown, so you can quit at any time.",
    ),
    HelpSection(
        "Safe bounds",
        "For some models and cells the tightest bounds are too costly to work out, and the screen "
        "says “safe, not exact”. Nothing that it claims is then wrong, but a proof may take more "
        "questions.",
    ),
)
