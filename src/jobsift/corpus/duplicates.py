"""Reposted ads: MinHash signatures of word runs, and an index on disk that finds the earlier ad like each one."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from rensa import RMinHash

from jobsift.ad import Ad
from jobsift.analyzer import MAX_CHARACTERS, Analyzer
from jobsift.corpus.chunks import Chunk, Row, to_ads
from jobsift.corpus.pool import Pool
from jobsift.errors import JobsiftError

# Two ads are duplicates when they share this much of their runs of five words (Jaccard similarity).
THRESHOLD = 0.8
_RUN_WORDS = 5
_HASHES = 256
# Ads are compared only if one of these bands of their signatures is equal: for 99% of the pairs at the threshold.
_BANDS = 20
_BAND_BYTES = 7 * 4
# "+" and "#" tell C, C++ and C# apart.
_WORD = re.compile(r"\w[\w+#]*")


class Signature(NamedTuple):
    hashes: bytes
    keys: list[int]


def sign(text: str) -> Signature | None:
    """What stays of a text when letter case, punctuation and layout do not count. None if it has no words."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).replace("\xad", "").casefold())
    if not words:
        return None
    runs = zip(*(words[start:] for start in range(min(_RUN_WORDS, len(words)))), strict=False)
    minhash = RMinHash(num_perm=_HASHES, seed=1)
    minhash.update(list(map(" ".join, runs)))
    hashes = np.array(minhash.digest(), dtype=np.uint32).tobytes()
    bands = [hashes[band * _BAND_BYTES : (band + 1) * _BAND_BYTES] for band in range(_BANDS)]
    # The whole signature is a key too: other ads may have taken all the bands, and a plain copy must be found.
    keys = [int.from_bytes(blake2b(part, digest_size=8).digest(), signed=True) for part in [*bands, hashes]]
    return Signature(hashes, keys)


class Originals:
    """The ads seen so far that repeat no earlier one. They lie in a temporary file, so memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        # A key belongs to the first ad that has it, so an employer's boilerplate cannot pile up candidates.
        self._database.executescript("""
            PRAGMA journal_mode = OFF;
            PRAGMA cache_size = -65536;
            CREATE TABLE ads (number INTEGER PRIMARY KEY, id BLOB, hashes BLOB);
            CREATE TABLE keys (key INTEGER PRIMARY KEY, number INTEGER);
        """)

    def find_or_add(self, id: str, signature: Signature) -> str | None:
        """The id of the first ad that this one repeats. If there is none, this one is kept as an original."""
        marks = ",".join("?" * len(signature.keys))
        candidates = self._database.execute(
            f"SELECT id, hashes FROM ads WHERE number IN (SELECT number FROM keys WHERE key IN ({marks}))"
            " ORDER BY number",
            signature.keys,
        )
        for other_id, hashes in candidates.fetchall():
            equal = np.frombuffer(hashes, np.uint32) == np.frombuffer(signature.hashes, np.uint32)
            if np.count_nonzero(equal) >= THRESHOLD * _HASHES:
                return str(other_id, "utf-8", "surrogatepass")
        number = self._database.execute(
            "INSERT INTO ads (id, hashes) VALUES (?, ?)", (id.encode("utf-8", "surrogatepass"), signature.hashes)
        ).lastrowid
        self._database.executemany(
            "INSERT OR IGNORE INTO keys VALUES (?, ?)", [(key, number) for key in signature.keys]
        )
        return None

    def close(self) -> None:
        self._database.close()


def mark_duplicates(chunks: Iterable[Chunk], pool: Pool) -> Iterator[Chunk]:
    """The same chunks, with `duplicate_of` set on every ad that repeats an earlier one."""
    try:
        with closing(Originals()) as originals:
            for chunk, signed in pool.map(_sign_rows, chunks):
                for ad, signature in signed:
                    ad.duplicate_of = originals.find_or_add(str(ad.id), signature) if signature else None
                yield replace(chunk, rows=[ad for ad, _ in signed])
    except sqlite3.OperationalError as error:
        raise JobsiftError(
            f"cannot keep the index of duplicates in the temporary folder ({error}): set TMPDIR to one with more room"
        ) from error


def _sign_rows(_: Analyzer, rows: Sequence[Row | Ad]) -> list[tuple[Ad, Signature | None]]:
    return [(ad, sign(ad.text) if ad.text and len(ad.text) <= MAX_CHARACTERS else None) for ad in to_ads(rows)]
