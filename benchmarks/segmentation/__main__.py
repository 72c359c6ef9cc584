"""Repeat the segmentation paper's tables with 300 training ads: python benchmarks/segmentation DATA"""

from argparse import ArgumentParser
from pathlib import Path

from features import Features
from splits import read_splits
from whole_ads import Tables
from whole_segments import print_table_2

parser = ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds labelled/{train,dev,test}.jsonl.xz")
parser.add_argument("--language", default="de", choices=("de", "en"))
parser.add_argument("--only", choices=("segments", "ads"), help="Table 2 alone, or the other tables alone")
arguments = parser.parse_args()

features = Features(read_splits(arguments.data, arguments.language), arguments.language)
if arguments.only != "ads":
    print_table_2(features)
if arguments.only != "segments":
    Tables(features, arguments.language).print_all()
