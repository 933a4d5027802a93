"""The program, for an installation by pip."""

import os
import sys

from . import _PROGRAM


def main() -> None:
    os.execv(_PROGRAM, ["flitcube", *sys.argv[1:]])


if __name__ == "__main__":
    main()
