"""Markdown and HTML."""

from tests.formats.samples import chapters, texts, titles


def test_a_lone_top_heading_is_the_title_and_lower_ones_stay_text(load):
    document = load("# Log\n\nKept by Orr.\n\n## May\n\n### Oil\n\nLow.\n\n## June\n\nFog.", "a.md")
    assert (document.title, document.front[0].text) == ("Log", "Kept by Orr.")
    assert chapters(document) == [("May", ["Oil", "Low."]), ("June", ["Fog."])]


def test_a_title_alone_leaves_one_chapter(load):
    document = load("# Log\n\nFog.", "a.MD")
    assert (document.title, chapters(document)) == ("Log", [("", ["Fog."])])


def test_chapters_are_found_below_parts(load):
    document = load("# Part I\n## Oil\nLow.\n## Sea\nHigh.\n# Part II\n## Fog\nThick.", "a.md")
    assert titles(document) == ["Oil", "Sea", "Fog"]
    assert texts(document) == ["Part I", "Low.", "High.", "Part II", "Thick."]


def test_markdown_gives_text_without_markup_and_with_lines(load):
    document = load(
        "---\ntitle: 'The Log'\n---\n"
        "A **bold** [link](x.html) &amp;\n`code`.\n\n"
        "- oil\n- wicks\n\n"
        "```\n# no heading\n```\n\n"
        "| name | port |\n|---|---|\n| Orr | Leith |\n\n"
        "<div>Boxed.</div>\n\n"
        "[^1]: Ibid.\n",
        "a.md",
    )
    assert document.title == "The Log"
    assert [(block.line, block.text) for block in document.chapters[0].blocks] == [
        (4, "A bold link & code."),
        (7, "oil"),
        (8, "wicks"),
        (11, "# no heading"),
        (14, "name | port"),
        (16, "name: Orr; port: Leith"),
        (18, "Boxed."),
        (20, "[^1]: Ibid."),
    ]


def test_markup_without_headings_falls_back_on_the_text(load):
    document = load("**Chapter 1**\n\nFog.\n\n**Chapter 2**\n\nRain.", "a.md")
    assert chapters(document) == [("Chapter 1", ["Fog."]), ("Chapter 2", ["Rain."])]


def test_html_gives_what_a_reader_sees(load):
    document = load(
        "<title>The Log</title><style>p {}</style><script>let a = '<p>no</p>'</script>"
        "<h2>I.<br>Oil</h2>"
        "<p>The <i>l</i>amp <span class='pagenum'>[4]</span>was\nlit&nbsp;!<!-- no -->"
        "<p>One<br>line.<br><br>Another."
        "<h2>II. Sea</h2>Loose text.<table><tr><td>Orr<td>Leith</table><pre>a\n\nb</pre>",
        "a.html",
    )
    assert document.title == "The Log"
    assert chapters(document) == [
        ("I. Oil", ["The lamp was lit\u00a0!", "One line.", "Another."]),
        ("II. Sea", ["Loose text.", "Orr | Leith", "a", "b"]),
    ]


def test_a_number_and_a_title_in_two_headings_are_one(load):
    page = "<h2>Chapter 1</h2><h3>Oil</h3><p>Low.</p><h2>Chapter 2</h2><h3>Sea</h3><p>High.</p>"
    expected = [("Chapter 1 Oil", ["Low."]), ("Chapter 2 Sea", ["High."])]
    assert chapters(load(page, "a.htm")) == expected
    assert chapters(load(page.replace("h3", "h2"), "a.htm")) == expected


def test_unclosed_tags_lose_no_text(load):
    assert texts(load("<div>" * 500 + "Deep.<p>After.</body></html><p>Late.", "a.html")) == [
        "Deep.",
        "After.",
        "Late.",
    ]


def test_html_is_recognised_under_any_name(load):
    assert texts(load("<!DOCTYPE html><p>Fog.</p>", "saved")) == ["Fog."]
