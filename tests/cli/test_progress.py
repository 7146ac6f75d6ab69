from grep_agent.cli import output


def test_progress_in_a_log_tells_the_time_left(monkeypatch):
    lines, clock = [], iter([0, 120, 600])
    monkeypatch.setattr(output, "notify", lines.append)
    monkeypatch.setattr(output, "monotonic", lambda: next(clock))
    with output.progress_bars() as progress:
        for done in (0, 20, 100):
            progress("Preparing search", done, 100)
    assert lines == ["Preparing search: 20%, about 8 min left", "Preparing search: 100%"]
