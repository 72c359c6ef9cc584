"""python -m jobsift.training.linking DATA OUT.json"""

import sys
from pathlib import Path

import msgspec

from jobsift.meaning.taxonomy.encoder import Encoder
from jobsift.training.linking.fit import fit

if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"usage: {__doc__}")
    weights = fit(Path(sys.argv[1]), Encoder())
    Path(sys.argv[2]).write_bytes(msgspec.json.format(msgspec.json.encode(weights), indent=1) + b"\n")
