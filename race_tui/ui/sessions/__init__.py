"""The screens that browse and compare saved sessions."""
