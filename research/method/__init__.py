def current_version() -> int:
    """Raise it when a flow's jobs or the loop's bookkeeping change. A pass begun by another goes on from its rows."""
    return 2
