"""Describe a plain function to a model, and check the arguments that come back."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, get_args, get_origin

from pydantic import ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from grep_agent.errors import AgentError
from grep_agent.model.protocol import Json
from grep_agent.untrusted import encodable

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_GATHERING = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class CallError(AgentError):
    """A mistake in a tool call. The model reads the message, and tries again."""


class Tool:
    """The docstring is the description, and the signature is the schema.

    A parameter is described by the text in its annotation: `Annotated[int, "Hits to skip."]`.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", "")
        if not _NAME.fullmatch(self.name) or inspect.iscoroutinefunction(function):
            raise AgentError(
                f"{function!r:.80} cannot be a tool; write it with a plain def and an ASCII name."
            )
        self.description = " ".join((inspect.getdoc(function) or "").split())
        try:
            self._signature = inspect.signature(function, eval_str=True)
            named = [p for p in self._signature.parameters.values() if p.kind not in _GATHERING]
            # Under aliases, as a parameter may have a name that pydantic keeps for itself.
            fields: Json = {f"p{number}": _field(each) for number, each in enumerate(named)}
            config = ConfigDict(coerce_numbers_to_str=True)
            self._arguments = create_model(self.name, __config__=config, **fields)
            self.parameters = self._arguments.model_json_schema(schema_generator=_Lean)
        except (PydanticUserError, NameError, ValueError) as error:
            cause = str(error).partition("\n")[0].partition(". ")[0]
            raise AgentError(
                f"{self.name} cannot be a tool ({cause}); give its parameters plain types."
            ) from None
        del self.parameters["title"]

    def schema(self) -> Json:
        described = {"name": self.name, "description": self.description}
        return {"type": "function", "function": {**described, "parameters": self.parameters}}

    def bind(self, given: Mapping[str, Any]) -> inspect.BoundArguments:
        """Drop unknown and empty arguments, and take "3" for 3: models are loose with all three."""
        filled = {
            name: encodable(value) if isinstance(value, str) else value
            for name, value in given.items()
            if value not in (None, "")
        }
        try:
            checked = self._arguments.model_validate(filled)
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"]))
            problem = f'needs "{name}"' if first["type"] == "missing" else f'got a wrong "{name}"'
            raise CallError(f"{self.name} {problem} ({first['msg']}); call it again.") from None
        fields = type(checked).model_fields
        bound = self._signature.bind_partial()
        bound.arguments.update(
            (str(fields[key].alias), value) for key, value in checked if fields[key].alias in filled
        )
        return bound


def _field(parameter: inspect.Parameter) -> tuple[Any, Any]:
    kind = Any if parameter.annotation is parameter.empty else parameter.annotation
    notes = get_args(kind)[1:] if get_origin(kind) is Annotated else ()
    description = " ".join(note for note in notes if isinstance(note, str))
    options: Json = {"description": description} if description else {}
    if parameter.default is not parameter.empty:
        options["default"] = parameter.default
    return kind, Field(alias=parameter.name, **options)


class _Lean(GenerateJsonSchema):
    """Without titles and defaults, which every prompt would have to carry."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def default_schema(self, schema: Any) -> Json:
        return self.generate_inner(schema["schema"])
