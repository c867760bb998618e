"""One digest of the whole compiler, which is in the key of all that the compiler has made."""

import functools
import marshal
import time

from schemeopt.base import cache
from schemeopt.base.files import PACKAGE, RUNTIME, TEMPLATES, contents

# A file may change twice within one tick of its file system's clock, and none ticks more slowly.
_TICK_IN_NANOSECONDS = 2 * 10**9


@functools.cache
def fingerprint() -> str:
    """A digest of the content of the compiler, its libraries and its runtime.

    Every command needs it, so the cache keeps it under the files' sizes and times of change.
    """
    began = time.time_ns()
    folders = [contents(root) for root in (PACKAGE, RUNTIME, TEMPLATES)]
    stamps = [folder.stamps for folder in folders]
    # Version 2 writes equal values alike, whatever objects they share.
    key = cache.key("fingerprint", str(PACKAGE), marshal.dumps(stamps, 2))
    if stored := cache.read(key):
        return stored.decode()
    digest = cache.key(*[part for folder in folders for file in folder.items() for part in file])
    last_change = max([changed for folder in stamps for _, _, changed in folder.values()])
    if last_change < began - _TICK_IN_NANOSECONDS:
        cache.offer(key, digest.encode())
    return digest
