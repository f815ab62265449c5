"""The exception that the package raises for invalid input."""


class InputError(ValueError):
    """A problem with what was passed in. A notebook shows the message, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"ValueError: {self}"]
