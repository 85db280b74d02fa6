"""Prints the records of an offline W&B log, which is in LevelDB's log format, as JSON."""

import json
import sys
from pathlib import Path

from google.protobuf.json_format import MessageToDict
from wandb.proto.wandb_internal_pb2 import Record

BLOCK, HEADER, WHOLE, LAST = 32768, 7, 1, 4

data = Path(sys.argv[1]).read_bytes()
records, pending, at = [], b"", HEADER
while at + HEADER <= len(data):
    if (left := BLOCK - at % BLOCK) < HEADER:
        at += left
        continue
    size, kind = int.from_bytes(data[at + 4 : at + 6], "little"), data[at + 6]
    pending += data[at + HEADER : at + HEADER + size]
    at += HEADER + size
    if kind in (WHOLE, LAST):
        records.append(MessageToDict(Record.FromString(pending)))
        pending = b""
print(json.dumps(records))
