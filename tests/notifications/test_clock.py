from queue import SimpleQueue

from research.automation import clock


def test_the_clock_purges_every_five_minutes(monkeypatch):
    purges = SimpleQueue()
    monkeypatch.setattr(clock, "_TICK_SECONDS", 0)
    monkeypatch.setattr(clock, "count", lambda first: range(first, 301))  # ten minutes of ticks
    monkeypatch.setattr(clock, "start_due_watches", lambda: None)
    monkeypatch.setattr(clock, "waiting_destinations", set)
    monkeypatch.setattr(clock, "purge", lambda: purges.put("purged"))
    clock._keep_time()
    assert [purges.get(timeout=60) for _ in range(2)] == ["purged"] * 2
