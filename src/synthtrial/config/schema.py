"""The config's JSON schema, for editors. `python -m synthtrial.config.schema` prints it."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from synthtrial.config.components import Component
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.config.design import StudyConfig


class _WithShortForms(GenerateJsonSchema):
    """A lone value may stand for a list, and a string for a dataset, generator or classifier."""

    def tuple_schema(self, schema: Any) -> dict[str, Any]:
        many = super().tuple_schema(schema)
        return {"anyOf": [many["items"], many]}

    def model_schema(self, schema: Any) -> dict[str, Any]:
        keys = super().model_schema(schema)
        short = issubclass(schema["cls"], Component | DatasetConfig)
        return {"anyOf": [{"type": "string"}, keys]} if short else keys

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_text() -> str:
    return json.dumps(StudyConfig.model_json_schema(schema_generator=_WithShortForms), indent=1)


if __name__ == "__main__":
    print(schema_text())
