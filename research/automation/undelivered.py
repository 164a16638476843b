class Undelivered(Exception):
    """Says why. `is_final` means that another try would not help."""

    def __init__(self, reason: str, *, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final
