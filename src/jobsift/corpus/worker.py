"""A worker process: it runs the calls that come down its standard input, for as long as its parent lives."""

import os
import pickle
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import IO

_HEADER_BYTES = 8


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_HEADER_BYTES))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message. Raises EOFError when the process at the other end has gone."""
    size = int.from_bytes(pipe.read(_HEADER_BYTES))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


def serve() -> None:
    """Answer the first message, an analyzer, with its name, and each `(task, rows)` with a result or an exception."""
    requests, replies = _take_standard_streams()
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    try:
        try:
            analyzer = pickle.loads(inbox.get())
        except Exception as error:
            send(replies, _failure(error))
            return
        send(replies, pickle.dumps(analyzer.name))
        while True:
            try:
                task, rows = pickle.loads(inbox.get())
                reply = pickle.dumps(task(analyzer, rows))
            except Exception as error:
                reply = _failure(error)
            send(replies, reply)
    finally:
        os._exit(0)  # an orderly exit would wait for the listener, and complain of a closed pipe


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the two pipes to ourselves, so that a library's stray print cannot garble a message."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, sys.stdin.fileno())
    os.dup2(nothing, sys.stdout.fileno())
    return requests, replies


def _listen(requests: IO[bytes], inbox: SimpleQueue[bytes]) -> None:
    # However the parent ends, the system closes its end of the pipe. That ends the worker, even in mid-call.
    try:
        while True:
            inbox.put(receive(requests))
    finally:
        os._exit(0)


def _failure(error: Exception) -> bytes:
    error.add_note(f"In a worker process:\n{traceback.format_exc()}")
    return pickle.dumps(error)
