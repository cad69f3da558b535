"""The ways in which a problem is refused."""


class InputError(ValueError):
    """Input that cannot be used: where it is, why, and what to write instead."""

    def __init__(self, where: str, why: str, fix: str = "") -> None:
        super().__init__(where, why, fix)
        self.where, self.why, self.fix = where, why, fix

    def __str__(self) -> str:
        cause = f"{self.where}: {self.why}" if self.where else self.why
        return f"{cause}. {self.fix}" if self.fix else cause


class Unavailable(InputError):
    """A quantity that sound givens do not determine, or that we cannot derive."""


class Undefined(InputError):
    """Mathematics with no value: division by zero, unequal shapes, a power past the limit."""

    def __init__(self, where: str = "", why: str = "", fix: str = "") -> None:
        super().__init__(where, why, fix)
