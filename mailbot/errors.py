"""Failures that the user can do something about."""


class MailbotError(Exception):
    """Its message names the cause and the next step, and is fit to show as it is."""
