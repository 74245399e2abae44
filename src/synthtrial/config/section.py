"""The base of every config model."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from synthtrial.base.errors import suggest


class Section(BaseModel):
    """A frozen mapping that refuses unknown keys, and offers the nearest known one."""

    model_config = ConfigDict(
        defer_build=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'unknown key "{key}".{suggest(key, cls.model_fields)}')
        return given
