"""The Jinja2 templates."""

from __future__ import annotations

import functools
import sys
from contextlib import suppress

import jinja2

from schemeopt.base import cache, files
from schemeopt.base.fingerprint import fingerprint
from schemeopt.emit.text import c_string, c_struct, comment


class _CompiledTemplates(jinja2.BytecodeCache):
    """Keeps compiled templates in the cache: compiling them takes a tenth of a small build."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        bucket.bytecode_from_string(cache.read(self._key(bucket)) or b"")

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        # `show c` works without a cache.
        with suppress(files.BuildError):
            cache.write(self._key(bucket), bucket.bytecode_to_string())

    def _key(self, bucket: jinja2.bccache.Bucket) -> str:
        return cache.key(fingerprint(), jinja2.__version__, sys.version, bucket.checksum)


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("schemeopt.templates", ""),
        bytecode_cache=_CompiledTemplates(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(c_string=c_string, c_struct=c_struct, comment=comment)
    return environment


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)
