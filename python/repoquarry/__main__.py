"""The `repoquarry` command, which is also `python -m repoquarry`."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command on this process's arguments, and return its exit status."""
    # The command handles Ctrl-C itself. Python's handler would not run until it had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["repoquarry", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
