"""Runs the application on a port."""

import socket
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn

from jobsift.analyzer import Analyzer
from jobsift.errors import InputError
from jobsift.web.app import create_app


def serve(analyzer: Analyzer, host: str, port: int, say: Callable[[str], None]) -> None:
    """Answer requests until interrupted. Port 0 takes any free port."""
    config = uvicorn.Config(create_app(analyzer), log_level="warning", timeout_keep_alive=75, ws="none")
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        say(f"jobsift is at {url} (API reference: {url}/docs). Ctrl+C stops it.")
        if not ip_address(address).is_loopback:
            say("It has no password: anyone who can reach this address can use it.")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}. Choose another --port or --host") from error
    # Connections inherit this. Without it, each answer's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
