"""Hidden truths: blur a precise table, and answer from it. The engine never imports this."""
