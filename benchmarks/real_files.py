"""Reads real exports, API replies, pages and documents, and checks their counts and that no markup is left.

    python benchmarks/real_files.py FOLDER

FOLDER/README.md has a table whose first two columns are each file's name and its number of records.
"""

import argparse
import re
import sys
from pathlib import Path

from jobsift.errors import InputError
from jobsift.files import read_ads

LISTED = re.compile(r"^\| (\S+\.\w+) \| (\d+) \|", re.MULTILINE)
MARKUP = re.compile(
    r"</?(?:p|li|ul|br|div|span|strong|h\d)\b[^>]*>|&(?:amp|lt|gt|nbsp|#\d+);|\\[-+#&]|\*\*\w[^*\n]*\w\*\*\s"
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    listed = LISTED.findall((folder / "README.md").read_text(encoding="utf-8"))
    print("| file | expected | records | with text | with markup left | note |\n|---|---|---|---|---|---|")
    passed = 0
    for name, expected in listed:
        notes = []
        try:
            ads = list(read_ads([folder / name], notify=notes.append))
        except InputError as error:
            ads, notes = [], [str(error)]
        texts = [ad.text for ad in ads if ad.text]
        marked = sum(bool(MARKUP.search(text)) for text in texts)
        passed += len(ads) == int(expected) and bool(texts) == bool(ads) and not marked
        note = notes[0].partition(": ")[2].partition(";")[0][:80] if notes else ""
        print(f"| {name} | {expected} | {len(ads)} | {len(texts)} | {marked} | {note} |")
    print(f"\n{passed} of {len(listed)} files give their records as clean text.")
    return passed < len(listed) or not listed


if __name__ == "__main__":
    sys.exit(main())
