"""The runtime's folders form the layers that runtime/__init__.py lists."""

import re

import pytest

from schemeopt import runtime
from schemeopt.base.files import RUNTIME, contents

# Lowest first.
LAYERS = re.findall(r"^    (\w+)/ ", runtime.__doc__, re.MULTILINE)
UPWARD_INTERFACE = "heap/fail.h"
FILES = {name: content.decode() for name, content in contents(RUNTIME).items()}

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
INCLUDE = re.compile(r'#\s*include\s*"([^"]+)"')
DEFINITION = re.compile(r"^(?!static)\w[\w *]*\b(scm_\w+)\([^;{]*\)\s*{", re.MULTILINE)
NAME = re.compile(r"\bscm_\w+")
UNPORTABLE = re.compile(
    r"__attribute__|__asm__|__x86_64__|__clang__|<(?:sys/(?:mman|random|resource)|pthread|time)\.h>"
)


def level(name):
    return LAYERS.index(name.split("/")[0])


def faults(files):
    """A sentence for each breach of the layering."""
    found, code = [], {}
    for name, text in files.items():
        if name.split("/")[0] not in (*LAYERS, "lib", "__init__.py"):
            found.append(f"{name} is in no layer")
        elif name.endswith((".c", ".h")):
            code[name] = COMMENT.sub("", text)
    homes = {function: name for name, text in code.items() for function in DEFINITION.findall(text)}
    allowed = set(NAME.findall(code[UPWARD_INTERFACE]))
    for name, text in code.items():
        for header in INCLUDE.findall(text):
            if header not in code:
                found.append(f"{name} includes {header}, which is no path from the root")
            elif level(header) > level(name):
                found.append(f"{name} includes the higher {header}")
        # A declaration of its own would let a file call upward without any #include.
        for function in sorted((set(NAME.findall(text)) & homes.keys()) - allowed):
            if level(homes[function]) > level(name):
                found.append(f"{name} names {function} of the higher {homes[function]}")
        if not name.startswith("platform/") and (match := UNPORTABLE.search(text)):
            found.append(f"{name} has {match[0]}, which belongs in platform/")
    return found


def test_the_runtime_keeps_to_its_layers():
    assert faults(FILES) == []


def test_no_upward_call_returns():
    text = COMMENT.sub("", FILES[UPWARD_INTERFACE])
    declarations = [line for line in text.splitlines() if NAME.search(line)]
    assert declarations
    assert all(line.startswith("SCM_NORETURN ") for line in declarations)


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("loose.h", "", "is in no layer"),
        ("misc/new.c", "", "is in no layer"),
        ("heap/new.c", '#include "io/ports.h"', "includes the higher io/ports.h"),
        (
            "heap/new.c",
            '#include "../io/ports.h"',
            "includes ../io/ports.h, which is no path from the root",
        ),
        (
            "heap/new.c",
            "bool scm_flush_all(void);",
            "names scm_flush_all of the higher io/files.c",
        ),
        ("heap/new.c", "#include <sys/mman.h>", "has <sys/mman.h>, which belongs in platform/"),
    ],
)
def test_a_breach_is_found(name, text, fault):
    assert faults({**FILES, name: text}) == [f"{name} {fault}"]
