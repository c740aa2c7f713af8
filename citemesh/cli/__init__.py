"""The command line. Each module of `commands` offers one `command`, and imports lazily."""

import contextlib
import importlib
import io
import itertools
import os
import pkgutil
import signal
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from citemesh.cli import commands
from citemesh.cli.outputs import sparing_inputs
from citemesh.cli.resource_options import with_resource_options
from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.files import is_disk_full

_FIRST_IN_HELP = ["demo", "setup", "ingest", "status", "sql", "train", "predict", "evaluate"]
EXIT_INTERRUPTED = 130  # What a shell reports for a program that Ctrl-C has ended.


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
            app.command(name)(sparing_inputs(with_resource_options(name, command)))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with _ending_on_interrupt(), _flushed_output():
            build_app()(
                _with_optional_values(sys.argv[1:] if arguments is None else arguments),
                prog_name="citemesh",
            )
    except CitemeshError as error:
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: out of memory; close other programs, or work on fewer documents")
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        sys.exit(1)
    except OSError as error:
        cure = (
            "free some disk space" if is_disk_full(error) else "check the path and its permissions"
        )
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}; {cure}")
    except Exception as error:
        if not is_disk_full(error):
            raise
        sys.exit("error: No space left on device; free some disk space")


def _with_optional_values(arguments: Sequence[str]) -> list[str]:
    """Typer has no option whose value may be left out."""
    return [
        "--embeddings=" if word == "--embeddings" and following.startswith("-") else word
        for word, following in itertools.pairwise([*arguments, "-"])
    ]


@contextlib.contextmanager
def _ending_on_interrupt() -> Iterator[None]:
    """Libraries turn KeyboardInterrupt into errors of their own, so the signal itself is noted."""
    is_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal is_interrupted
        is_interrupted = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C does not wait for clean-up.
        raise KeyboardInterrupt

    earlier = signal.getsignal(signal.SIGINT)
    if earlier is signal.default_int_handler:  # A background job goes on ignoring it.
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except BaseException as ending:
        if not is_interrupted or (isinstance(ending, SystemExit) and not ending.code):
            raise
        print("Interrupted. Run the command again to finish the job.", file=sys.stderr)
        sys.exit(EXIT_INTERRUPTED)
    finally:
        if not is_interrupted:
            signal.signal(signal.SIGINT, earlier)


@contextlib.contextmanager
def _flushed_output() -> Iterator[None]:
    """Left to Python's exit, a failed flush would print a traceback."""
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise
