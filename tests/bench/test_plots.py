from grep_agent.bench.report.plots import Point, _notes


def test_points_that_nearly_coincide_share_one_label():
    points = [Point(0.5, 0.9, note="7"), Point(0.501, 0.9, note="33"), Point(0.5, 0.2, note="1")]
    assert [label.split(">")[1] for label in _notes(points)] == ["7, 33</text", "1</text"]
