"""reStructuredText, LaTeX, notebooks and subtitles."""

import json

import pytest

from library.errors import UnreadableFileError
from tests.formats.samples import blocks_of, texts, titles

RST = """\
Oil
===

See :ref:`the lamp <lamp>` and |who|: 10\\ :sup:`6` drops [1]_.

.. |who| replace:: Orr
.. a comment
.. include:: {secret}

.. code-block:: sh
   :caption: Filling

   fill \\
     --slowly

Sea
===

3. Row out.
4. Row back.

.. versionadded:: 2.0
   Oars.

.. warning:: Cold.

====  ====
Boat  Tons
====  ====
Tern  12
====  ====

.. [1] Roughly.
"""


def test_restructured_text_is_read_without_markup_and_opens_no_other_file(load, tmp_path):
    (tmp_path / "secret").write_text("Hidden.")
    document = load(RST.format(secret=tmp_path / "secret"), "a.rst")
    assert titles(document) == ["Oil", "Sea"]
    assert [(block.line, block.text) for block in blocks_of(document)][:5] == [
        (4, "See the lamp and Orr: 10^6 drops [^1]."),
        (13, "fill \\"),
        (14, "  --slowly"),
        (19, "3. Row out."),
        (20, "4. Row back."),
    ]
    assert texts(document)[5:] == [
        *("versionadded: 2.0", "Oars.", "Warning: Cold."),
        *("Boat | Tons", "Boat: Tern; Tons: 12", "[^1] Roughly."),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Caf\\'e at 5\\% % not 9\n% nor 8\nor so.", ["Café at 5% or so."]),
        (r"$10^{6}$ and $2^{n+1}$ and $\frac{a+b}{2}$", ["10^6 and 2^(n+1) and (a+b)/2"]),
        (r"2$\frac{1}{2}$ cups, 4 m\textsuperscript{2}", ["2 1/2 cups, 4 m^2"]),
        (r"In \sout{60} 21 days\footnote{Or 22.}.", ["In 21 days[^1].", "[^1] Or 22."]),
        (
            r"\newcommand{\fee}[1]{#1 crowns}\def\who{Orr}\who\ pays \fee{9}.",
            ["Orr pays 9 crowns."],
        ),
        (
            r"See \href{https://example.org/a_b%20c}{this}.",
            ["See this (https://example.org/a_b%20c)."],
        ),
        (r"Type \verb|a%b{| now \cite{orr}.", ["Type a%b{ now [orr]."]),
        (r"\textsf{A} \texttt{b} \textsc{c} \odd{d} \SI{3}{\kilo\gram}", ["A b c d 3 kg"]),
        (r"\LaTeX\ is \textbf{bold}\\and~\ldots", ["LaTeX is bold and …"]),
        ("\\begin{verbatim}\n  a % b\n\\end{verbatim}", ["  a % b"]),
        (
            r"\begin{enumerate}\item Row.\begin{enumerate}\item Out.\end{enumerate}\item Rest."
            r"\end{enumerate}",
            ["1. Row.", "(a) Out.", "2. Rest."],
        ),
        (r"\input{/etc/hostname}\iffalse No. \fi Yes.", ["Yes."]),
        (
            "\\begin{quote}\\emph{One.\n\nTwo.} Three.\\end{quote} Four.",
            ["One.", "Two. Three. Four."],
        ),
        (
            r"\begin{abstract}Oil.\end{abstract}\begin{minipage}[t]{5cm}Sea.\end{minipage}",
            ["Oil.", "Sea."],
        ),
    ],
)
def test_latex_reads_as_it_prints(load, source, expected):
    assert texts(load(source, "a.tex")) == expected


LATEX = r"""\documentclass{article}
\title{The \emph{Lamp}}
\begin{document}
\maketitle
\section{Oil}\label{oil}
It ran low.
\section*{Sea}
\begin{table}[ht]
\begin{tabular}{l|p{2cm}r}
\hline Boat & Crew & Tons \\ \hline
\multirow{2}{*}{Tern \& Co} & 4 & 12 \\
 & 5 & 13 \\
\end{tabular}
\caption{Boats}
\end{table}
\end{document}
"""


def test_a_latex_document_has_its_title_sections_lines_and_tables(load):
    document = load(LATEX, "a.tex")
    assert (document.title, titles(document)) == ("The Lamp", ["Oil", "Sea"])
    first, _, _, row, caption = blocks_of(document)
    assert (first.line, first.text, caption.text) == (6, "It ran low.", "Boats")
    assert (row.line, row.section) == (12, ("Sea", "Boats"))
    assert row.text == "Boat: Tern & Co; Crew: 5; Tons: 13"


def test_commands_that_multiply_are_refused(load):
    source = r"\def\a{%s}\def\b{%s}\b\b" % ("x" * 3000, r"\a" * 3000)  # noqa: UP031
    with pytest.raises(UnreadableFileError, match="limit"):
        load(source, "a.tex")


def test_a_notebook_gives_text_code_and_output_by_cell(load):
    outputs = [
        {"text": ["10%\r", "\x1b[32m100%\x1b[0m\n"]},
        {"data": {"image/png": "iVBOR", "text/plain": ["<Figure size 640x480>"]}},
        {"data": {"text/html": "<table><tr><th>Boat<th>Tons<tr><td>Tern<td>12</table>"}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Boats\n", "\n", "We *weigh* them."]},
        {"cell_type": "code", "source": "if wet:\n    weigh()", "outputs": outputs},
    ]
    document = load(json.dumps({"cells": cells}), "a.ipynb")
    assert document.title == "Boats"
    assert texts(document) == [
        *("We weigh them.", "if wet:", "    weigh()", "100%"),
        *("Boat | Tons", "Boat: Tern; Tons: 12"),
    ]
    assert blocks_of(document)[-1].place == "cell 2"


@pytest.mark.parametrize("gap", ["\n\n", "\n", "\n \n"])
def test_subtitles_make_whole_sentences_with_their_time(load, gap):
    cues = [
        "1\n00:00:01,000 --> 00:00:03,000\n{\\an8}We must row",
        "2\n00:00:03,100 --> 00:00:05,000\n<i>before the tide turns.</i>",
        "3\n01:02:03,000 --> 01:02:05,000\nIt turned in\n1974\n",
    ]
    blocks = blocks_of(load(gap.join(cues), "a.srt"))
    assert [(block.place, block.text) for block in blocks] == [
        ("0:00:01", "We must row before the tide turns."),
        ("1:02:03", "It turned in 1974"),
    ]


def test_captions_name_the_speaker_and_say_a_rolling_line_once(load):
    source = (
        "WEBVTT\n\nNOTE draft\n\n00:01.000 --> 00:02.000 align:start\n \n"
        "oil <00:01.500><c>and</c>\n\n"
        "00:02.000 --> 00:03.000\noil and\nwicks\n\n"
        "id-3\n00:03.000 --> 00:04.000\n<v Ada Orr>Salt &amp; tar.</v>\n"
    )
    assert texts(load(source, "a.vtt")) == ["oil and wicks", "Ada Orr: Salt & tar."]
