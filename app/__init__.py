"""The Causelab platform: studies, storage, analysis, web pages and commands."""
