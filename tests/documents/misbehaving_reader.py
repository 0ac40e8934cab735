"""A reader that does what its file says, to stand in for a native parser at its worst."""

import os
import re

from hbrain.domain.source import Converted


def read(data, options):
    if data == b"crash":
        os.abort()
    if data == b"hang":
        re.fullmatch("(a+)+", "a" * 99 + "b")
    os.write(1, b"chatter on standard output")
    return Converted(str(os.getpid()))
