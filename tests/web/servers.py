"""Starting the back ends, and calling the interface without one."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

from symdiscrim.web.interface import respond


@contextmanager
def served(*arguments):
    """Yield the address of `symdiscrim serve`."""
    command = [sys.executable, "-m", "symdiscrim", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen([*command, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        try:
            yield re.search(rb"http://\S+/", process.stdout.readline())[0].decode()
        finally:
            process.terminate()


def reply_to(call, exam=None, **values):
    """The last line of the reply: {"result": …} or {"error": …}."""
    lines = []
    respond(json.dumps({"call": call, **values}), lines.append, exam)
    return json.loads(lines[-1])
