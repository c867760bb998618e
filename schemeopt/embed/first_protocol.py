"""Serves the modules that release 0.1.0 built, whose C speaks version 1 of the protocol."""

from __future__ import annotations

import weakref
from typing import Any

from schemeopt.embed import adapt
from schemeopt.embed.binary import RuntimeBase, load_copy


class FirstRuntime(RuntimeBase):
    """Every handle keeps this object alive, and the heap is freed when it dies."""

    def __init__(self, binary: bytes) -> None:
        super().__init__()
        native = load_copy(binary)
        self.check_opened(native.lib.scm_python_open(native.ffi.cast("void *", id(self))))
        # The heap is not freed at exit, when a daemon thread may still be in a call.
        weakref.finalize(self, native.lib.scm_python_close).atexit = False

    @staticmethod
    def adapt(value: Any) -> complex | memoryview:
        """That C has no opaque values, and uses every buffer in place."""
        kind, plain = type(value).__name__, adapt.adapt(value)
        if plain is None:
            raise TypeError(f"a value of type {kind} cannot be passed to a module this old")
        if isinstance(plain, memoryview) and (plain.readonly or not plain.c_contiguous):
            raise TypeError(f"this {kind} must be writable and contiguous to be passed to Scheme")
        return plain
