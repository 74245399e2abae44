"""A planned job, and its key: a hash of its code, its config and the keys of its inputs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast

from pydantic import BaseModel

from synthtrial.config.components import Component
from synthtrial.workflow.hashes import digest
from synthtrial.workflow.job import Task
from synthtrial.workflow.keys import Edition
from synthtrial.workflow.own_code import OwnCode
from synthtrial.workflow.store import Record, folders_of


class File(NamedTuple):
    path: str
    key: str  # of the step that makes it
    folders: tuple[str, ...]  # in which that step's own code runs
    content: str | None = None  # a hash that stands for the file, where only a part of it matters


class Script(NamedTuple):
    path: str
    source: str


@dataclass
class Step:
    """A plan gives the first group of fields, `stage` the second, and the session the third."""

    task: Any
    inputs: Mapping[str, File | list[File]] = field(default_factory=dict)
    sources: Mapping[str, str | None] = field(default_factory=dict)  # data files, and their hashes
    own: OwnCode | None = None  # the generator or classifier that it runs
    optional: Mapping[str, str] = field(default_factory=dict)  # results to read if they are there
    transient: tuple[str, ...] = ()  # the names of outputs that are deleted once they are used
    layout: tuple[str, int] | None = None  # how its trials were cut into blocks
    announced: bool = False  # whether a job brings it back from the store, so that it is shown

    stage: str = ""
    wildcards: dict[str, str] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    script: Script = Script("", "")  # noqa: RUF009 (a tuple)
    key: str = ""

    forced: bool = False
    attempts: int = 1  # that the executor gives it
    stored: Record | None = None  # if it is finished, and Snakemake is not told its inputs
    failed: tuple[str, str] | None = None  # the message and the log of a failure while planning

    def __getitem__(self, name: str) -> File:
        return File(self.outputs[name], self.key, tuple(folders_of(self)))

    def input_files(self) -> Iterator[File]:
        for given in self.inputs.values():
            yield from given if isinstance(given, list) else [given]

    def input_paths(self, convert: Callable[[str], Any]) -> dict[str, Any]:
        return {
            name: [convert(f.path) for f in given]
            if isinstance(given, list)
            else convert(given.path)
            for name, given in self.inputs.items()
        }


class Steps:
    """Every step that was planned so far. Each comes after those that it reads."""

    def __init__(self, scripts: Mapping[str, str]) -> None:
        self.edition = Edition()
        self.planned: dict[tuple[str, ...], Step] = {}
        self._paths = scripts
        self._scripts: dict[str, tuple[Script, str]] = {}

    def complete(self, step: Step) -> None:
        if step.stage not in self._scripts:
            path = Path(self._paths[step.stage])
            source = path.read_text("utf-8")
            code = digest(source, self.edition.key(path.stem))
            self._scripts[step.stage] = Script(str(path), source), code
        step.script, code = self._scripts[step.stage]
        # A component's own key stands for its entry, whose paths change when a folder is renamed.
        config = plain(step.task, lambda _: step.own and step.own.key)
        upstream = [file.content or file.key for file in step.input_files()]
        step.key = digest(code, config, step.outputs, upstream)


def stage(outputs: Mapping[str, str]) -> Callable[[Callable[..., Step]], Callable[..., Step]]:
    """Make a plan's method a stage: it is called with a mapping of wildcards, once for each job."""

    def decorate(method: Callable[..., Step]) -> Callable[..., Step]:
        names = method.__code__.co_varnames[1 : method.__code__.co_argcount]

        def call(plan: Any, wildcards: Mapping[str, str]) -> Step:
            own = {name: wildcards[name] for name in names}
            known, place = plan.steps.planned, (method.__name__, *own.values())
            if place not in known:
                step = method(plan, **own)
                step.stage, step.wildcards = method.__name__, own
                step.outputs = {name: path.format(**own) for name, path in outputs.items()}
                plan.steps.complete(step)
                known[place] = step
            return known[place]

        call.__name__ = method.__name__
        return call

    return decorate


def task_of(kind: type[Task], design: BaseModel, **given: Any) -> Task:
    """A job's config. Every field that is not given is the design's key of the same name."""
    names = (field.name for field in fields(cast(Any, kind)))
    return kind(**{name: given[name] if name in given else getattr(design, name) for name in names})


def plain(value: Any, component: Callable[[Component], Any] | None = None) -> Any:
    """A task as JSON data."""
    if isinstance(value, Component) and component:
        return component(value)
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)
    if is_dataclass(value):
        return {
            f.name: plain(getattr(value, f.name), component) for f in fields(value) if f.compare
        }
    return value
