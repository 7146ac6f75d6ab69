"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Texts = Annotated[
    Path,
    Option(envvar="GREP_AGENT_TEXTS", metavar="DIR", readable=False, help="The folder of texts."),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
Work = Annotated[str, Argument(help="An id, a file name or a title, whole or in part.")]
Works = Annotated[
    list[str] | None, Option("--work", metavar="WORK", help="Look only in this work. Repeatable.")
]
Limit = Annotated[int, Option(min=0, metavar="N", help="The most hits to show.")]
Url = Annotated[
    str | None,
    Option(
        envvar="GREP_AGENT_URL", help="An OpenAI-compatible server, instead of the embedded engine."
    ),
]
ModelName = Annotated[
    str | None,
    Option(
        envvar="GREP_AGENT_MODEL",
        metavar="NAME",
        help="A model of the server; without --url, a GGUF file or a hub name.",
    ),
]
UseSearch = Annotated[bool, Option("--search", help="Also search by meaning (the search extra).")]
MaxCalls = Annotated[int, Option(min=1, metavar="N", help="Tool calls for one question.")]
MaxPromptTokens = Annotated[int, Option(min=1, metavar="N", help="Tokens in one prompt.")]
MaxOutputTokens = Annotated[int, Option(min=1, metavar="N", help="Tokens in one reply.")]
MaxSeconds = Annotated[
    float, Option(min=0, metavar="S", help="Seconds for one question; 0 for no limit.")
]
