"""Files to Markdown, and Markdown to passages."""

from hbrain.documents.folders import Listing, files_in
from hbrain.documents.formats import SUFFIXES, can_read_more, check_file, convert
from hbrain.documents.jsonl import BadRecord, Record, record_from, records
from hbrain.documents.options import MinerU, Options
from hbrain.documents.passages import split_passages
from hbrain.documents.text import convert_text, decode

__all__ = [
    "SUFFIXES",
    "BadRecord",
    "Listing",
    "MinerU",
    "Options",
    "Record",
    "can_read_more",
    "check_file",
    "convert",
    "convert_text",
    "decode",
    "files_in",
    "record_from",
    "records",
    "split_passages",
]
