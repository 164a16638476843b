"""One file a step. Each declares a `Step`, and the function that takes it."""
