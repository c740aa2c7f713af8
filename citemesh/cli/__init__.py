"""The command line. Each module of `commands` offers one `command`, and imports lazily."""

import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from citemesh.cli import commands
from citemesh.errors import CitemeshError

_FIRST_IN_HELP = ["demo", "setup", "ingest", "status", "sql", "train", "predict", "evaluate"]


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib import metadata

        print("citemesh", metadata.version("citemesh"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Assign MeSH headings to biomedical articles. Start with `citemesh demo`."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in sorted(names, key=[*_FIRST_IN_HELP, *names].index):
        command = importlib.import_module(f"{commands.__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app()(arguments, prog_name="citemesh")
    except CitemeshError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        cure = "free some space" if "space" in str(error) else "check the path and its permissions"
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}; {cure}")
