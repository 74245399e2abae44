"""The key of a generator or classifier, found without running any of it."""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from synthtrial.base.errors import UserError
from synthtrial.config.components import Component
from synthtrial.workflow.hashes import digest, file_hash
from synthtrial.workflow.keys import NUMERICAL
from synthtrial.workflow.reads import is_installed, is_system

_SCRIPTS = (".py", ".sh", ".bash", ".r", ".jl", ".m", ".pl", ".rb", ".js")
_PATH = re.compile(r"[\w.+-]+(?:/[\w.+-]+)*|(?:/[\w.+-]+)+")
_LONGEST_SCRIPT = 1 << 20
_MOST_FILES = 50_000


@dataclass(frozen=True)
class OwnCode:
    name: str
    key: str
    files: dict[str, str | None] = field(default_factory=dict)  # their hashes, by absolute path
    # Those of them that it may itself write: what its arguments name, other than code.
    arguments: frozenset[str] = frozenset()
    module: str | None = None  # for Python code that is not synthtrial's
    folder: str | None = None  # of its own file


def own_code(entry: Component, written: Collection[str], results: Path) -> OwnCode:
    """Cover its config, its code, what its arguments name, and its `depends`.

    `written` holds the files that it was seen to write, which do not count as arguments.
    """
    command = getattr(entry, "command", None) or ()
    module = "" if entry.kind or command else entry.target.rpartition(":")[0]
    words = [*(word.rpartition("=")[2] for word in command), *_texts(entry.params)]
    arguments = [
        [file for file in _files(word, results) if str(file.absolute()) not in written]
        for word in words
        if _may_be_input(word)
    ]
    depends = [_files(word, results) for word in entry.depends]
    named = [file for files in arguments for file in files]
    modules = {name for flag, name in pairwise(command) if flag == "-m"} | {module}
    scripts = [Path(word) for word in (module, *words) if _is_script(word)]
    scripts += [file for name in sorted(modules - {""}) for file in _module_files(name)]
    code = _with_what_they_call(scripts)
    # A command's imports cannot be watched, so its libraries are looked up here.
    imported = {name for file in code if command for name in _imported(file)}
    code += [file for name in sorted(imported) for file in _module_files(name)]
    fixed = [*code, *(file for files in depends for file in files)]
    hashes = {file: file_hash(file) for file in (*fixed, *named)}
    groups = [
        [(f.name, hashes[f]) for f in files] for files in (code, *arguments, *depends) if files
    ]
    return OwnCode(
        entry.name,
        digest(_config(entry), groups),
        {str(file.absolute()): content for file, content in hashes.items()},
        frozenset(str(file.absolute()) for file in set(named) - set(fixed)),
        module or None,
        str(Path(module).absolute().parent) if module.endswith(".py") else None,
    )


def _config(entry: Component) -> dict[str, Any]:
    """The entry, without what changes no result: a longer timeout, or a renamed folder."""
    left_out = {"timeout", "depends", "params"}
    given = entry.model_dump(mode="json", exclude_defaults=True, exclude=left_out)
    given["use"] = entry.target.rpartition("/")[2]
    given["params"] = yaml.dump(entry.params)  # JSON would turn keys into text, and lose infinity
    given["command"] = [
        os.path.relpath(word) if _may_be_input(word) and os.path.exists(word) else word  # noqa: PTH110
        for word in given.get("command", ())
    ]
    return given


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, str):
        yield value


def _may_be_input(word: str) -> bool:
    """Words such as ".", "/tmp" and "/usr/bin/sh" say where or how to work."""
    path = Path(os.path.abspath(word))  # noqa: PTH100 (Path's keeps "..")
    places = (Path.cwd(), Path(os.environ.get("TMPDIR", "/tmp")), Path(sys.executable))
    return not any(place.is_relative_to(path) for place in places) and not is_system(f"{path}/")


def _files(word: str, results: Path) -> list[Path]:
    """The file, or the folder's files that are not hidden."""
    # Unlike Path's, these tests are false for a word too long to be a path.
    found = [Path(word)] if os.path.isfile(word) else []  # noqa: PTH113
    for folder, folders, files in os.walk(word) if os.path.isdir(word) else ():  # noqa: PTH112
        if Path(folder).resolve() == results.resolve():
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        found += [Path(folder, name) for name in sorted(files) if not name.startswith(".")]
        if len(found) > _MOST_FILES:
            raise UserError(
                f"the folder {word} holds over {_MOST_FILES:,} files, which are too many to check "
                "for changes. Name a smaller one."
            )
    return found


def _is_script(word: str) -> bool:
    if not os.path.isfile(word) or not _may_be_input(word):  # noqa: PTH113
        return False
    return word.lower().endswith(_SCRIPTS) or (not Path(word).suffix and os.access(word, os.X_OK))


def _sources(module: Path) -> list[Path]:
    """The files of a module or a package at this path."""
    return [p for p in (Path(f"{module}.py"), *sorted(module.rglob("*.py"))) if p.is_file()]


def _with_what_they_call(scripts: Iterable[Path]) -> list[Path]:
    files = list(dict.fromkeys(scripts))
    known = set(map(Path.resolve, files))
    for file in files:
        if is_installed(str(file)):
            continue
        called = [path for name in _imported(file) for path in _sources(file.parent / name)]
        for path in called if file.suffix == ".py" else _mentioned(file):
            if path.resolve() not in known:
                known.add(path.resolve())
                files.append(path)
    return files


def _mentioned(script: Path) -> Iterator[Path]:
    """The scripts that a script in another language names, beside it or in the working folder."""
    small = script.stat().st_size <= _LONGEST_SCRIPT and os.access(script, os.R_OK)
    for word in _PATH.findall(script.read_text(errors="replace") if small else ""):
        places = (word, f"{script.parent}/{word}", f"{script.parent}/{word.partition('/')[2]}")
        yield from (Path(place) for place in places if _is_script(place))


def _imported(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes() if file.suffix == ".py" else "")
    except (OSError, SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def _module_files(module: str) -> list[Path]:
    """An importable module's files. Of an installed library, only its top and the module named."""
    top, *inner = module.split(".")
    if module.endswith(".py") or top in (*sys.stdlib_module_names, *NUMERICAL, "synthtrial"):
        return []
    if here := _sources(Path(top)):
        return here
    if (spec := _spec(top)) is None:
        return []
    files = [Path(spec.origin)] if spec.origin and Path(spec.origin).is_file() else []
    for folder in map(Path, spec.submodule_search_locations or ()):
        if is_installed(f"{folder}/"):
            files += [*sorted(folder.glob("*.py")), *folder.glob(f"{'/'.join(inner)}.py")]
        else:
            files += sorted(folder.rglob("*.py"))
    return files


def _spec(name: str) -> ModuleSpec | None:
    """Unlike `importlib.util.find_spec`, this ignores what the process happens to have imported."""
    found = (finder.find_spec(name, None) for finder in sys.meta_path if name.isidentifier())
    return next(filter(None, found), None)
