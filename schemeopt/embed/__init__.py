"""Compiled Scheme as Python modules. The other side is the C of runtime/host/python/.

In reading order:

    loading.py          `compile`, `load`, `enable_imports`, and the import of a built module
    settings.py         their keyword arguments
    module.py           the module object, which holds the exports; pickling
    runtime.py          one running copy of a binary, and what its C asks of Python
    binary.py           loading that copy, and the part of the protocol that has never changed
    first_protocol.py   the same for the modules that release 0.1.0 built
    adapt.py            mappings, arrays and other objects on their way to Scheme
    services.py         the operations of (schemeopt python)
    handles.py          records, tables, vectors and procedures in Python's hands
    signatures.py       a procedure's parameters and keyword arguments
    plain.py            `to_python`
    values.py           symbols and errors
    stubs.py            the `.pyi` of a built module
"""

from schemeopt.base.source import CompileError
from schemeopt.embed.handles import Handle
from schemeopt.embed.loading import compile, enable_imports, import_built, load
from schemeopt.embed.module import Module
from schemeopt.embed.plain import to_python
from schemeopt.embed.values import SchemeError, Symbol

__all__ = [
    "CompileError",
    "Handle",
    "Module",
    "SchemeError",
    "Symbol",
    "compile",
    "enable_imports",
    "import_built",
    "load",
    "to_python",
]
