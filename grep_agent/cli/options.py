"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from grep_agent.cli.output import texts_or_default
from grep_agent.records import Budget

# Not typer's `envvar`, which would split a folder's name at its spaces or colons.
Texts = Annotated[
    list[Path] | None,
    Option(
        metavar="PATH",
        readable=False,
        callback=texts_or_default,
        help="A folder or a file. Repeatable.  [default: $GREP_AGENT_TEXTS, or texts]",
    ),
]
Globs = Annotated[
    list[str] | None,
    Option(
        "--glob",
        "-g",
        metavar="GLOB",
        help="Read only files that match, as in ripgrep: ! leaves out. Repeatable.",
    ),
]
AllFiles = Annotated[
    bool, Option("--all-files", help="Also read dependency folders and key files.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
Work = Annotated[str, Argument(help="An id, a file name or a title, whole or in part.")]
Works = Annotated[
    list[str] | None,
    Option("--work", metavar="WORK", help="Look only in this work or subfolder. Repeatable."),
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
Profile = Annotated[
    str | None,
    Option(
        metavar="led|free",
        help="Whether code makes the searches, or the model.  [default: by the model's size]",
    ),
]
MinConfidence = Annotated[
    float | None,
    Option(min=0, max=1, metavar="P", help="The least confidence, from 0 to 1, for an answer."),
]
UseSearch = Annotated[bool, Option("--search", help="Also search by meaning (the search extra).")]
MaxCalls = Annotated[int, Option(min=1, metavar="N", help="Tool calls for one question.")]
MaxPromptTokens = Annotated[int, Option(min=1, metavar="N", help="Tokens in one prompt.")]
MaxOutputTokens = Annotated[int, Option(min=1, metavar="N", help="Tokens in one reply.")]
MaxSeconds = Annotated[
    float, Option(min=0, metavar="S", help="Seconds for one question; 0 for no limit.")
]


def budget(calls: int, prompt_tokens: int, output_tokens: int, seconds: float) -> Budget:
    """From the flags, where 0 seconds means no limit."""
    return Budget(
        tool_calls=calls,
        prompt_tokens=prompt_tokens,
        output_tokens=output_tokens,
        seconds=seconds or None,
    )
