"""declare.py OUTPUT < PREPROCESSED: writes the module through which cffi calls the library.

Its input is the public headers as the compiler sees them, so no struct or function is declared
twice, and the binding cannot disagree with the library.
"""

import re
import sys

import cffi


def our_declarations(preprocessed: str) -> str:
    """Leaves out what came from the system's headers, whose types cffi knows."""
    _, *pieces = re.split(r'^# \d+ "(.*)".*$', preprocessed, flags=re.MULTILINE)
    files, texts = pieces[::2], pieces[1::2]
    return "".join(text for file, text in zip(files, texts) if file.startswith("include/bricks/"))


if __name__ == "__main__":
    ffi = cffi.FFI()
    ffi.cdef(our_declarations(sys.stdin.read()))
    ffi.set_source("bricks._declarations", None)
    ffi.emit_python_code(sys.argv[1])
