"""One function for each step's page, and one for a refusal. None of them does slow work."""
