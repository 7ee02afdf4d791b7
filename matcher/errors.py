"""The one exception that users see."""


class MatcherError(Exception):
    """A problem that the user can fix. Its message is a plain sentence that names the cause."""
