"""Files of jobsift records: results and labelled ads."""

import gzip
import json
import lzma
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from jobsift.ad import Ad


def read_records(path: str | PathLike[str]) -> Iterator[Ad]:
    opener = {".gz": gzip.open, ".xz": lzma.open}.get(Path(path).suffix, open)
    with opener(path, "rb") as lines:
        for line in lines:
            yield Ad.from_dict(json.loads(line))
