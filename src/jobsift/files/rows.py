"""A row: an ad as its file has it. Making one is cheap, and `to_ad` does the work, in any process."""

import zlib
from dataclasses import dataclass

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.files.columns import Columns
from jobsift.files.documents import Document
from jobsift.files.entries import Entry, failure
from jobsift.files.saving import encode_json


@dataclass(slots=True)
class Row:
    """`id` serves if the ad has none, `place` names file and line, and `size` is the work, in characters."""

    id: str
    place: str
    content: tuple[Entry, Columns] | Document | Ad
    size: int = 100
    may_crash: bool = False
    """Whether `to_ad` could end the whole process, and cost other rows their results."""

    def to_ad(self) -> Ad:
        """Parse, clean or extract. Whatever goes wrong becomes the ad's `error`."""
        try:
            if isinstance(self.content, tuple):
                entry, columns = self.content
                ad = columns.to_ad(entry.record())
            else:
                ad = self.content.read() if isinstance(self.content, Document) else self.content
        except Exception as error:
            return self.failed(str(failure(error)))
        if ad.error or not (ad.text or "").strip():
            return Ad(id=ad.id or self.id, error=f"{self.place}: {ad.error or 'there is no text'}", meta=ad.meta)
        ad.id = ad.id or self.id
        return ad

    def failed(self, reason: str) -> Ad:
        """The row's error record, without a look at its content."""
        return Ad(id=self.id, error=f"{self.place}: {reason}")

    def checksum(self, running: int = 0) -> int:
        """A CRC of the content, by which a resumed run knows that it skips the same rows."""
        if isinstance(self.content, Document):
            return zlib.crc32(self.content.data, running)
        content = self.content[0].content if isinstance(self.content, tuple) else self.content
        if isinstance(content, str | InputError):
            return zlib.crc32(str(content).encode(errors="surrogatepass"), running)
        return zlib.crc32(encode_json(content), running)
