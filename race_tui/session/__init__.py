"""The session log, its reports and its exports."""
