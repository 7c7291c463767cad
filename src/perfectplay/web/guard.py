"""What every request passes first: the Host check and a limit on its size."""

import ipaddress
import re
import socket
from functools import cache

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from perfectplay.errors import quoted
from perfectplay.web.limits import MAX_QUERY_BYTES
from perfectplay.web.responses import refusal

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    # A browser that kept some of the modules of an older version would mix the two.
    "Cache-Control": "no-cache",
}


def _is_loopback(name: str) -> bool | None:
    """Say whether `name` is a loopback address; None where it is not an IP address at all."""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return None


@cache
def _full_name(short: str) -> str:
    """Return a name of this machine with its domain. The look-up can be slow, so it is kept."""
    return socket.getfqdn(short).lower()


def host_allowed(header: str, host: str) -> bool:
    """Whether a server that listens at `host` answers a request with this Host `header`.

    Another site can point a name of its own at this machine, and then read the answers. So a name
    must be one of ours. An IP address cannot be used in that way.
    """
    found = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", header.lower())
    if not found:
        return False
    name = found[1] or found[2]
    if name in ("localhost", host.lower()) or _is_loopback(name):
        return True
    if host == "localhost" or _is_loopback(host):
        return False
    if _is_loopback(name) is not None:
        return True
    ours = {socket.gethostname().lower()} | (
        {host.lower()} if _is_loopback(host) is None else set()
    )
    short = {each.partition(".")[0] for each in ours}
    if name in ours | short | {f"{each}.local" for each in short}:
        return True
    # Any site can name a host of its own after ours, so the domain must be the system's word.
    return name.partition(".")[0] in short and name in map(_full_name, short)


class Guard:
    """Middleware that refuses a foreign or oversized request, and adds headers to each answer."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        """Guard `app`, which listens at `host`."""
        self.app, self.host = app, host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuse one request, or pass it on."""

        async def send_with_headers(message: Message) -> None:
            """Add our headers to the start of the answer."""
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        handler = self.app
        if scope["type"] == "http":
            header = Headers(scope=scope).get("host", "")
            if not host_allowed(header, self.host):
                handler = refusal(400, f"This server does not answer to the name {quoted(header)}.")
            elif len(scope["query_string"]) > MAX_QUERY_BYTES:
                handler = refusal(
                    414, f"A request can have at most {MAX_QUERY_BYTES:,} characters."
                )
        await handler(scope, receive, send_with_headers)
