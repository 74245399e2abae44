"""One entry under `generators` or `classifiers`."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any, ClassVar, Self

import yaml
from pydantic import AfterValidator, Field, field_validator, model_validator

from synthtrial.base.errors import suggest
from synthtrial.config.catalog.classifiers import CLASSIFIERS
from synthtrial.config.catalog.generators import GENERATORS
from synthtrial.config.naming import check_name
from synthtrial.config.section import Section

_EXPONENT = re.compile(r"[+-]?\d+(\.\d*)?[eE][+-]?\d+")


class Component(Section):
    BUILT_IN: ClassVar[Mapping[str, Any]]

    name: Annotated[str, AfterValidator(check_name)]
    """What the tables call it."""
    use: str | None = None
    """A built-in, `package.module:Name` or `file.py:Name`. By default, the built-in of its name."""
    params: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for it."""
    depends: tuple[str, ...] = ()
    """Further files and folders that it reads. A change in them redoes its results."""

    @property
    def target(self) -> str:
        return self.use or self.name

    @property
    def kind(self) -> Any:
        """The record of the built-in that it names, also as `synthtrial:Name`; otherwise None."""
        exported = {f"synthtrial:{kind.class_name}": kind for kind in self.BUILT_IN.values()}
        return self.BUILT_IN.get(self.target) or exported.get(self.target)

    def has(self, trait: str) -> bool:
        """Whether it is a built-in with this trait. Nothing is assumed of users' code."""
        return bool(self.kind and getattr(self.kind, trait))

    @field_validator("params", mode="before")
    @classmethod
    def _from_yaml(cls, given: Any) -> Any:
        """A job receives them as YAML text."""
        return yaml.safe_load(given) if isinstance(given, str) else given

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        return {"name": given.rpartition(":")[2], "use": given} if ":" in given else {"name": given}

    @field_validator("params")
    @classmethod
    def _exponents(cls, params: dict[str, Any]) -> dict[str, Any]:
        """PyYAML reads 1e-3 as text."""
        return {
            key: float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value
            for key, value in params.items()
        }

    @model_validator(mode="after")
    def _known_target(self) -> Self:
        if self.use and self.use.endswith((".py", ":")):
            raise ValueError(f'`use` needs a name too, as in "{self.use.rstrip(":")}:Name".')
        if ":" not in self.target and not self.kind and not getattr(self, "command", None):
            hint = (
                suggest(self.target, self.BUILT_IN) or f" Choose from {', '.join(self.BUILT_IN)}."
            )
            form = ' to "package.module:Name" or "file.py:Name"' if self.use else ""
            raise ValueError(
                f'"{self.target}" is not built in.{hint} For your own, set `use`{form}.'
            )
        return self


class GeneratorConfig(Component):
    BUILT_IN = GENERATORS

    command: tuple[str, ...] | None = Field(None, min_length=1)
    """An outside program and its arguments, which reads a training table and writes another."""
    timeout: float | None = Field(None, gt=0)
    """Seconds that one trial's fitting and sampling may take."""
    takes_empty_cells: bool = False
    """Give it empty cells as they are, in place of filled cells and 0/1 flags."""

    @property
    def kind(self) -> Any:
        return None if self.command else super().kind

    @field_validator("command", mode="before")
    @classmethod
    def _words(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise ValueError(
                'must be a list of words, as in [Rscript, mine.R, "{train}", "{output}"]. '
                "No shell runs it."
            )
        return [_word(word) for word in given] if isinstance(given, list | tuple) else given

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.command and (self.use or self.params):
            raise ValueError("a generator with a `command` takes neither `use` nor `params`.")
        return self


class ClassifierConfig(Component):
    BUILT_IN = CLASSIFIERS


def _word(given: Any) -> Any:
    """YAML reads an unquoted 5 as a number, and an unquoted {train} as a mapping."""
    if isinstance(given, dict) and list(given.values()) == [None]:
        return f"{{{next(iter(given))}}}"
    return str(given) if type(given) in (int, float) or isinstance(given, PurePath) else given
