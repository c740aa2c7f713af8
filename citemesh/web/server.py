"""Running the service until it is stopped."""

import contextlib
import errno
import socket
from collections.abc import Callable

import uvicorn

from citemesh.runtime.errors import InputError
from citemesh.web.app import build_app
from citemesh.web.batches import Batches
from citemesh.web.dispatch import Dispatcher
from citemesh.web.settings import Settings

_GRACE_SECONDS = 10


def serve(settings: Settings, port: int, announce: Callable[[str], None]) -> None:
    """`announce` gets the address once the models are ready."""
    with (
        _listening(settings.host, port) as listener,
        contextlib.closing(Dispatcher(settings)) as dispatcher,
        contextlib.closing(Batches(settings)) as batches,
    ):
        dispatcher.start()
        batches.resume()
        config = uvicorn.Config(
            build_app(settings, dispatcher, batches),
            access_log=False,  # An address can hold what a user searched for.
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        announce(f"http://{host}:{listener.getsockname()[1]}/")
        with contextlib.suppress(KeyboardInterrupt):  # The usual way to stop a server.
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; give --port another") from None
        raise InputError(
            f"cannot listen on {host}:{port} ({error}); check --host and --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or replies wait 40 ms.
    return listener
