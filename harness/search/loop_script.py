"""Runs `generator.py`, beside it, once for each line of JSON arguments on stdin.

It is a script for the sandbox. Each output follows a line with its length. It stops, in good
order, before an output of a run that failed, and once it has taken long enough.
"""

import io
import json
import sys
import time

_SECONDS = 0.1


def _output(code: "object", argv: "list[str]") -> "bytes | None":
    printed = io.BytesIO()
    sys.argv = argv
    sys.stdout = stream = io.TextIOWrapper(printed, "utf-8", "surrogateescape")
    try:
        try:
            exec(code, {"__name__": "__main__"})  # type: ignore[arg-type]
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                return None
        stream.flush()
        return printed.getvalue()
    except Exception:
        return None


def main() -> None:
    path, real, began = __file__.rpartition("/")[0] + "/generator.py", sys.stdout, time.monotonic()
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    for line in sys.stdin.readlines():
        output = _output(code, [path, *json.loads(line)])
        if output is None:
            break
        real.buffer.write(b"%d\n%s" % (len(output), output))
        if time.monotonic() - began > _SECONDS:
            break
    sys.stdout = real


if __name__ == "__main__":
    main()
