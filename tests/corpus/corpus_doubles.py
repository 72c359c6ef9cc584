"""Tasks for a pool that need no model. Each takes ads, and does what their texts say."""

import os
import time
from pathlib import Path

from jobsift.corpus.chunks import to_ads
from jobsift.errors import InputError


def obey(_, ads):
    for ad in ads:
        command, _, argument = (ad.text or "").partition(" ")
        if command == "sleep":
            time.sleep(float(argument))
        elif command == "print":
            print("noise", flush=True)
        elif command == "refuse":
            raise InputError(argument)
        elif command == "crash":
            os._exit(3)
        elif command == "crash-once" and not Path(argument).exists():
            Path(argument).touch()
            os._exit(3)
        elif command == "hang":
            Path(argument, str(os.getpid())).touch()
            time.sleep(600)
    return os.getpid(), [(ad.id, ad.error) for ad in ads]


def thread_limit(*_):
    return os.environ["OMP_NUM_THREADS"]


class DiesWhenLoaded:
    def __reduce__(self):
        return os._exit, (4,)


def crash_on_pdf(_, rows):
    if any(getattr(row, "place", "").endswith(".pdf") for row in rows):
        os._exit(3)
    return [ad.error or ad.text for ad in to_ads(rows)]
