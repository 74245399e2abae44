"""`synthtrial run`: the installed workflow, on data files or on a config."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from synthtrial.base.errors import UserError
from synthtrial.cli.dataset_options import add_dataset_options, dataset_keys
from synthtrial.cli.design_flags import add_design_flags, design_keys

_CONFIG_SUFFIXES = (".yaml", ".yml", ".json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Other flags go to Snakemake, for example -n, -F or --profile slurm. Put them after the "
        "files. A Snakemake target, such as reuse or results/comparisons.parquet, may follow too."
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="data files or sources, or one YAML config"
    )
    study = parser.add_argument_group("study", "These override a config. Separate lists by commas.")
    add_design_flags(study)
    study.add_argument("--cores", "-c", metavar="N", help="how many to use (default: all)")
    study.add_argument("--directory", "-d", type=Path, help="write results/ here instead")
    add_dataset_options(parser)


def main(args: argparse.Namespace) -> int:
    refuse_windows()

    import yaml

    from synthtrial.base.files import write_text, writing
    from synthtrial.workflow.hashes import digest
    from synthtrial.workflow.locks import STATE, clear_dead_locks

    flags = list(args.snakemake_flags)
    while flags and not flags[0].startswith("-"):  # files that came after one of our own flags
        args.files.append(flags.pop(0))
    targets = [word for word in args.files if _is_target(word)]
    config = _config([word for word in args.files if word not in targets], args)
    flags = _with_bundled_profile(flags)
    if args.directory:
        with writing(args.directory):
            args.directory.mkdir(parents=True, exist_ok=True)
        os.chdir(args.directory)
    text = yaml.safe_dump(config, sort_keys=False)
    path = STATE / f"config-{digest(text)[:12]}.yaml"
    with writing(Path.cwd()):
        write_text(path, text)
    if clear_dead_locks():
        print("Cleared the lock of a run that is not alive.", file=sys.stderr)
    elsewhere = any(flag.startswith(("--profile", "--executor", "--jobs", "-j")) for flag in flags)
    cores = ["--cores", args.cores or "all"] if args.cores or not elsewhere else []
    snakefile = str(workflow_folder() / "Snakefile")

    from snakemake.cli import main as snakemake

    return snakemake([*targets, "-s", snakefile, *cores, "--configfile", str(path), *flags])


def refuse_windows() -> None:
    if sys.platform == "win32":
        raise UserError(
            "the workflow needs Linux or macOS. On Windows, run it in WSL, or call "
            "synthtrial.compare from Python."
        )


def workflow_folder() -> Path:
    """Where the Snakefile is: inside an installed package, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


def _is_target(word: str) -> bool:
    if word.startswith("results/datasets/") or word == "results/comparisons.parquet":
        return True
    return (word in ("reuse", "report") or word.startswith("results/")) and not Path(word).is_file()


def _config(files: Sequence[str], args: argparse.Namespace) -> dict[str, Any]:
    """The checked config, with its paths valid from the folder that the run works in."""
    from synthtrial.config.loading import read_yaml, study_config

    keys = dataset_keys(args)
    configs = [Path(file).absolute() for file in files if file.lower().endswith(_CONFIG_SUFFIXES)]
    if not files:
        raise UserError("give a data file or a config.")
    if configs and len(files) > 1:
        raise UserError("give either one config, or data files.")
    if configs and keys:
        raise UserError(f"with a config, set `{next(iter(keys))}` under its dataset there.")
    given = read_yaml(configs[0]) if configs else {"datasets": named_sources(files, keys)}
    given |= design_keys(args)
    config = study_config(given, configs, absolute=bool(args.directory))
    return config.model_dump(exclude_unset=True)


def named_sources(sources: Sequence[str], keys: dict[str, Any]) -> dict[str, Any]:
    """A dataset for each source, named after it."""
    from synthtrial.config.naming import source_names

    distinct = list(dict.fromkeys(sources))
    named = zip(source_names(distinct), distinct, strict=True)
    return {name: {"source": source, **keys} for name, source in named}


def _with_bundled_profile(flags: list[str]) -> list[str]:
    """Let `--profile slurm` and `--profile profiles/slurm` find the profile that ships with us."""
    words = [
        part for f in flags for part in (f.split("=", 1) if f.startswith("--profile=") else [f])
    ]
    for place in (at + 1 for at, word in enumerate(words[:-1]) if word == "--profile"):
        if Path(words[place]).exists():
            words[place] = str(Path(words[place]).absolute())
        elif words[place].removeprefix("profiles/") == "slurm":
            words[place] = str(workflow_folder() / "profiles" / "slurm")
    return words
