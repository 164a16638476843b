import gc

# Here, so that it holds from a process's first import. Python's 700 has the collector take a fifth of the start.
gc.set_threshold(20_000)
