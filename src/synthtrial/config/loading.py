"""From a YAML file or a mapping to a checked config, or to one short message."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from synthtrial.base.errors import UserError
from synthtrial.config.design import StudyConfig
from synthtrial.config.finding import Finder

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], given: Mapping[str, Any], origin: str) -> Model:
    try:
        return model.model_validate(dict(given))
    except ValidationError as failure:
        error = failure.errors()[0]
    place = ".".join(part for part in error["loc"] if isinstance(part, str) and "[" not in part)
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        cause = "this key is required."
    else:
        cause = f"{error['msg'][0].lower()}{error['msg'][1:]}; got {str(error['input'])[:60]}."
    raise UserError(f"{origin}: {f'`{place}`: ' if place else ''}{cause}")


def study_config(
    given: Mapping[str, Any], files: Sequence[Path] = (), absolute: bool = False
) -> StudyConfig:
    """Check a config that came from `files`, and find the files that it names."""
    config = validate(StudyConfig, given, ", ".join(file.name for file in files) or "config")
    finder = Finder([file.parent for file in files], absolute)
    datasets = {name: finder.dataset(keys) for name, keys in sorted(config.datasets.items())}
    generators = tuple(map(finder.component, config.generators))
    classifiers = tuple(map(finder.component, config.classifiers))
    return config.model_copy(
        update={"datasets": datasets, "generators": generators, "classifiers": classifiers}
    )


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Refuse keys that YAML would silently drop, or read as something else."""
        seen = set()
        for key, _ in node.value:
            text, problem = str(key.value), ""
            if text in seen:
                problem = f'"{text}" is given twice'
            elif (
                key.tag.endswith(("int", "float", "bool"))
                and str(self.construct_object(key)) != text
            ):
                problem = f"{text} would be read as {self.construct_object(key)}: put it in quotes"
            if problem:
                raise yaml.MarkedYAMLError(None, None, problem, key.start_mark)
            seen.add(text)
        return super().construct_mapping(node, deep)


def _has_odd_blanks(mark: yaml.Mark | None) -> bool:
    return bool(mark and {"\t", "\xa0"} & set(mark.buffer or ""))


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = f", line {mark.line + 1}" if mark else ""
        hint = " Use plain spaces, not tabs or no-break spaces." if _has_odd_blanks(mark) else ""
        raise UserError(f"{path}{line}: {error.problem}.{hint}") from error
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from error
    if not isinstance(content, dict):
        raise UserError(f"{path} must hold keys such as `datasets:`. `synthtrial init` writes one.")
    return content
