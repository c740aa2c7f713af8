"""HTTP with pacing and bounded retries. No reply is believed until its content is checked."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import httpx
import stamina

from citemesh.fetch.services import Service, ncbi_identity
from citemesh.runtime.errors import CitemeshError, InputError

ATTEMPTS = 6  # The pauses between them double, from one second.
MAX_REPLY_BYTES = 256 << 20  # Of a reply held in memory. The largest real ones are a tenth of it.
_LONGEST_DELAY = 120
_UNREACHABLE_ATTEMPTS = 3

logging.getLogger("stamina").addHandler(logging.NullHandler())  # Or it prints at each retry.


class FetchError(CitemeshError):
    """A service cannot be reached, refuses, or keeps sending something unusable."""


class Absent(FetchError):
    """The service answers that it has no such file."""


class KeepsFailing(FetchError):
    """The service is there and not overloaded, yet fails this request every time."""


class NoKnownIds(FetchError):
    """E-utilities' way to say that none of the ids asked for can exist."""


class BadReply(Exception):
    """A failure that asking again may mend."""

    def __init__(self, cause: str, delay: float = 0) -> None:
        super().__init__(_redacted(cause))  # Each retry is logged with its cause.
        self.delay = delay


class Client:
    """Safe to share between threads, which then share each service's rate limit."""

    def __init__(self) -> None:
        self._http = httpx.Client(
            headers={"User-Agent": f"citemesh/{metadata.version('citemesh')}"},
            timeout=httpx.Timeout(90, connect=15),
        )
        self._lock = threading.Lock()
        self._next_turns: dict[str, float] = {}
        self._reached: set[str] = set()
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        self._http.close()

    def ask[Content](
        self,
        service: Service,
        path: str,
        read: Callable[[bytes], Content],
        query: Mapping[str, Any] | None = None,
        form: Mapping[str, Any] | None = None,
        attempts: int = ATTEMPTS,
    ) -> Content:
        """What `read` makes of the reply. It raises BadReply to have the request repeated."""

        def attempt() -> Content:
            with self._reply(service, path, params=query, data=form) as reply:
                body = bytearray()
                for block in reply.iter_bytes():
                    body += block
                    if len(body) > MAX_REPLY_BYTES:
                        raise FetchError(
                            f"{service.name} sent over {MAX_REPLY_BYTES >> 20} MB for {path}; "
                            f"check {service.variable}"
                        )
            return read(bytes(body))

        return self._retrying(service, attempt, attempts)

    def download(
        self,
        service: Service,
        path: str,
        destination: Path,
        check: Callable[[Path], None],
        progress: Callable[[float | None], None],
    ) -> None:
        """Save a file, going on from where an earlier attempt or run stopped."""
        partial = partial_path(destination)

        def attempt() -> None:
            size = partial.stat().st_size if partial.exists() else 0
            # Raw bytes: NLM labels .gz files as gzip-encoded, and checksums are of the .gz.
            headers = {"Accept-Encoding": "identity"} | (
                {"Range": f"bytes={size}-"} if size else {}
            )
            with self._reply(service, path, headers=headers) as reply:
                if reply.status_code != httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                    _save(reply, partial, progress)
            try:
                check(partial)
            except BadReply, Absent:
                partial.unlink()
                raise

        self._retrying(service, attempt, ATTEMPTS)
        partial.replace(destination)

    @contextlib.contextmanager
    def _reply(self, service: Service, path: str, **request: Any) -> Iterator[httpx.Response]:
        self._wait_turn(service)
        # A form holds the key, which a redirect must not carry to another host.
        is_form = request.get("data") is not None
        with self._http.stream(
            "POST" if is_form else "GET",
            service.address + path,
            follow_redirects=not is_form,
            **request,
        ) as reply:
            self._reached.add(service.name)
            try:
                _check_status(service, path, reply)
            except BadReply as error:
                # A service that asks for a delay is overloaded, so every thread holds back.
                self._reserve(service, min(error.delay, _LONGEST_DELAY))
                raise
            yield reply

    def _retrying[Content](
        self, service: Service, request: Callable[[], Content], attempts: int
    ) -> Content:
        def backoff(error: BaseException) -> bool | float:
            if isinstance(error, httpx.UnsupportedProtocol) or (
                service.name not in self._reached and attempt.num == _UNREACHABLE_ATTEMPTS
            ):
                return False
            # No wait in stamina, whose sleep Ctrl-C could not end in another thread.
            return 0.0 if isinstance(error, BadReply | httpx.RequestError) else False

        pause = 0.0
        try:
            for attempt in stamina.retry_context(
                backoff, attempts, timeout=None, wait_initial=1, wait_max=_LONGEST_DELAY
            ):
                if pause:
                    self._sleep(pause)
                pause = attempt.next_wait
                with attempt:
                    content = request()
        except httpx.InvalidURL, httpx.UnsupportedProtocol:
            raise InputError(
                f"{service.variable} is not a web address; start it with https://"
            ) from None
        except (BadReply, httpx.RequestError) as error:
            raise self._failure(service, error, attempt.num) from None
        return content

    def _failure(self, service: Service, error: Exception, count_attempts: int) -> FetchError:
        cause = _redacted(str(error) or type(error).__name__)
        if service.name not in self._reached:
            return FetchError(
                f"{service.name} cannot be reached ({cause}); "
                "check your connection and proxy, then run this again"
            )
        kind = KeepsFailing if isinstance(error, BadReply) and not error.delay else FetchError
        return kind(
            f"{service.name} failed {count_attempts} times ({cause}); "
            "run this again later, and it will go on from here"
        )

    def _wait_turn(self, service: Service) -> None:
        self._sleep(self._reserve(service, service.seconds_apart))

    def _reserve(self, service: Service, seconds: float) -> float:
        """Claim the service's next free seconds. Returns the time until they start."""
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_turns.get(service.name, now))
            self._next_turns[service.name] = turn + seconds
        return turn - now

    def _sleep(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise FetchError("the download was stopped; run this again to finish it")


def partial_path(destination: Path) -> Path:
    """Hidden, so that loading its folder passes over it."""
    return destination.with_name(f".{destination.name}.part")


def _check_status(service: Service, path: str, reply: httpx.Response) -> None:
    # The body is never quoted: NCBI's refusals echo the key.
    status = reply.status_code
    if reply.is_success or (status == 416 and "Range" in reply.request.headers):
        return
    head = next(reply.iter_bytes(4096), b"") if reply.is_client_error else b""
    if "api_key" in ncbi_identity() and b"API key invalid" in head:
        raise FetchError("NCBI does not accept your key; correct NCBI_API_KEY or unset it")
    if b"ID list is empty" in head:
        raise NoKnownIds(f"{service.name} knows none of these ids; check them")
    if status in service.passing_statuses or reply.is_server_error:
        asked = reply.headers.get("Retry-After", "")
        raise BadReply(f"HTTP {status}", int(asked) if asked.isdecimal() else int(status == 429))
    if status in service.absent_statuses:
        raise Absent(f"{service.name} has no {path}; if it has moved, set {service.variable}")
    raise FetchError(
        f"{service.name} refused {path} (HTTP {status}); "
        f"try again later or, if it has moved, set {service.variable}"
    )


def _save(reply: httpx.Response, partial: Path, progress: Callable[[float | None], None]) -> None:
    is_rest = reply.status_code == httpx.codes.PARTIAL_CONTENT
    with partial.open("ab" if is_rest else "wb") as file:
        length = reply.headers.get("Content-Length", "")
        total = file.tell() + int(length) if length.isdecimal() else None
        for block in reply.iter_raw():
            file.write(block)
            progress(file.tell() / total if total else None)


def _redacted(text: str) -> str:
    for secret in ncbi_identity().values():
        text = text.replace(secret, "...")
    return " ".join(text.split())[:200]
