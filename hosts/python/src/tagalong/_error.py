BAD_COMPONENT = "bad-component"


class TagalongError(Exception):
    """Why a call failed. Unless it is `fatal`, the world is as it was and the next call works."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        """Stable and readable, such as `unknown-actor` or `overflow`."""
        self.message = message

    def __str__(self) -> str:
        return self.message

    @property
    def fatal(self) -> bool:
        """The module broke the contract or the sandbox's limits."""
        return self.code == BAD_COMPONENT


def bad_argument(message: str) -> TagalongError:
    return TagalongError("bad-argument", message)


def bad_component(message: str) -> TagalongError:
    return TagalongError(BAD_COMPONENT, message)
