"""`python -m race_tui` is the `race-tui` command."""

from race_tui.cli.main import main

main()
