"""Runs a batch that was built as a module:  python host.py MODULE FIRST"""

import sys
from pathlib import Path

from schemeopt.embed.module import Module

module = Module("batch", Path(sys.argv[1]).read_bytes())
number = int(sys.argv[2])
while f"program-{number}" in module:
    module[f"program-{number}"](2.5)
    module["end-program!"]()
    number += 1
