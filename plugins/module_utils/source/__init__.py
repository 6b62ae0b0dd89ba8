"""Fetching the source into a checkout without losing the user's edits, and copying it into the build's own tree."""
