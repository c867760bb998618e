"""C types as runtime/foreign/types.h describes them, from cffi's models of them.

Sizes, offsets and signedness are left to the C compiler, so a type here is mostly its spelling.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cffi import model

from schemeopt.base.source import CompileError, Position

MAX_PARAMETERS = 64


class Part(NamedTuple):
    """A field or a parameter."""

    name: str
    type: CType
    is_bit_field: bool = False
    is_const: bool = False


@dataclass(eq=False)
class CType:
    """`name` is for messages and for telling types apart, and `spelling` for the C compiler."""

    index: int
    kind: str
    name: str
    spelling: str
    position: Position
    pointer_name: str = ""
    has_size: bool = True
    is_float: bool = False
    is_read_only: bool = False
    is_variadic: bool = False
    target: CType | None = None
    parts: list[Part] = field(default_factory=list)

    @property
    def member(self) -> str:
        """The member of a ScmForeignWord that carries it."""
        if self.kind in ("NUMBER", "BOOLEAN", "VOID"):
            return "real" if self.is_float else "integer"
        return "pointer"


def _name(type_: Any, inner: str = "") -> str:
    """The type as a C programmer writes it, with no qualifier, and a struct by its tag."""
    if isinstance(type_, model.FunctionPtrType):
        return _name(type_.as_raw_function(), f"*{inner}")
    if isinstance(type_, model.PointerType) and not isinstance(type_, model.NamedPointerType):
        return _name(type_.totype, f"*{inner}")
    if isinstance(type_, model.ArrayType | model.RawFunctionType):
        inner = f"({inner})" if inner.startswith("*") else inner
        if isinstance(type_, model.ArrayType):
            return _name(type_.item, f"{inner}[{type_.length or ''}]")
        params = [*map(_name, type_.args), *["..."] * type_.ellipsis]
        return _name(type_.result, f"{inner}({', '.join(params) or 'void'})")
    is_tagged = hasattr(type_, "kind") and "$" not in type_.name
    base = f"{type_.kind} {type_.name}" if is_tagged else type_._get_c_name().replace("$", "")
    return f"{base} {inner}".rstrip()


class Types:
    """The table of one `c-declare`. A type is added with all that it refers to."""

    def __init__(self) -> None:
        self.all: list[CType] = []
        self._known: dict[object, CType] = {}
        # Where each struct is defined, by the identity of its model.
        self.positions: dict[int, Position] = {}

    def has(self, type_: Any) -> bool:
        return type_ in self._known or type_._get_c_name() in self._known

    def add(self, type_: Any, position: Position, example: str = "") -> CType:
        """`example` is an expression of this type, for one that has no name or no stated length."""
        is_nameless = not type_.has_c_name() or "/*...*/" in type_._get_c_name()
        if is_nameless and isinstance(type_, model.EnumType) and not example:
            type_, is_nameless = model.PrimitiveType("int"), False
        if is_nameless and not example:
            raise CompileError(position, f"the type `{_name(type_)}` needs a name, from a typedef")
        spelling = f"__typeof__({example})" if is_nameless else type_._get_c_name()
        # Each parameter has callbacks of its own, so function types are never shared.
        is_shared = not isinstance(type_, model.BaseFunctionType)
        key = type_ if isinstance(type_, model.StructOrUnion) else spelling
        if is_shared and key in self._known:
            return self._known[key]
        position = self.positions.get(id(type_), position)
        added = CType(len(self.all), "", _name(type_), spelling, position, _name(type_, "*"))
        self.all.append(added)
        if is_shared:
            self._known[key] = added
        self._describe(added, type_)
        return added

    def _describe(self, added: CType, type_: Any) -> None:
        position, value = added.position, f"(*(__typeof__({added.spelling}) *)0)"
        if isinstance(type_, model.VoidType):
            added.kind, added.has_size = "VOID", False
        elif isinstance(type_, model.StructOrUnion):
            added.kind, added.has_size = "STRUCT", type_.fldnames is not None
            for name, member, bits, qualifiers in type_.enumfields() if added.has_size else ():
                if name:
                    member = self.add(member, position, f"{value}.{name}")
                    added.parts.append(
                        Part(name, member, bits >= 0, bool(qualifiers & model.Q_CONST))
                    )
        elif isinstance(type_, model.ArrayType):
            added.kind, added.has_size = "ARRAY", type_.length is not None
            added.target = self.add(type_.item, position, f"{value}[0]")
        elif isinstance(type_, model.FunctionPtrType):
            added.kind, added.target = "POINTER", self.add(type_.as_raw_function(), position)
        elif isinstance(type_, model.RawFunctionType):
            self._describe_function(added, type_)
        elif isinstance(type_, model.PointerType):
            added.target = self.add(type_.totype, position, f"*{value}")
            added.kind = "STRING" if added.target.name == "char" else "POINTER"
            added.is_read_only = bool(type_.quals & model.Q_CONST)
            if isinstance(type_, model.NamedPointerType):
                added.target.pointer_name = type_.name
        elif isinstance(type_, model.PrimitiveType) and type_.is_complex_type():
            raise CompileError(position, "complex numbers cannot pass between Scheme and C")
        else:
            added.kind = "BOOLEAN" if added.name == "_Bool" else "NUMBER"
            is_plain_float = isinstance(type_, model.PrimitiveType) and type_.is_float_type()
            added.is_float = is_plain_float or isinstance(type_, model.UnknownFloatType)

    def _describe_function(self, added: CType, type_: Any) -> None:
        added.kind, added.has_size, added.is_variadic = "FUNCTION", False, type_.ellipsis
        added.target = self.add(type_.result, added.position)
        for number, parameter in enumerate(type_.args, 1):
            added.parts.append(Part(f"argument {number}", self.add(parameter, added.position)))
        if len(added.parts) > MAX_PARAMETERS:
            raise CompileError(added.position, f"a C function may have {MAX_PARAMETERS} parameters")
        for part in added.target, *[part.type for part in added.parts]:
            if part.kind == "STRUCT" and not part.has_size:
                cause = f"`{part.name}` is passed by value, but its declaration has no fields"
                raise CompileError(added.position, cause, ["declare it as `struct name { ...; };`"])
