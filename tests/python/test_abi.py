"""The structs, constants and prototypes that the package mirrors, against a C compiler."""

import ctypes
import os
import subprocess
from pathlib import Path

from scree import _c

INCLUDE = Path(__file__).parents[2] / "include"
SCALARS = {
    ctypes.c_bool: "bool",
    ctypes.c_char: "char",
    ctypes.c_uint8: "uint8_t",
    ctypes.c_uint32: "uint32_t",
    ctypes.c_uint64: "uint64_t",
    ctypes.c_float: "float",
    ctypes.c_double: "double",
}


def is_struct(kind):
    return isinstance(kind, type) and issubclass(kind, ctypes.Structure)


def has_type(expression, kind):
    if issubclass(kind, ctypes.Array):
        return f"sizeof {expression} == {ctypes.sizeof(kind)} && {has_type(expression + '[0]', kind._type_)}"
    if kind in SCALARS or is_struct(kind):
        return f"_Generic({expression}, {SCALARS.get(kind, 'Scree' + kind.__name__)}: 1, default: 0)"
    return f"__builtin_classify_type({expression}) == __builtin_classify_type((void *)0)"


def spell(kind):
    if issubclass(kind, ctypes._Pointer) and kind._type_ is not ctypes.c_void_p:
        return "void *" if issubclass(kind._type_, ctypes._Pointer) else spell(kind._type_) + " *"
    return "Scree" + kind.__name__ if is_struct(kind) else SCALARS.get(kind, "void *")


def claims():
    for name, value in vars(_c).items():
        if name.startswith("_") or name in ("VERSION", "POINTER", "CFUNCTYPE", "Structure"):
            continue
        if is_struct(value):
            yield f"sizeof(Scree{name}) == {ctypes.sizeof(value)}"
            for field, kind in value._fields_:
                yield f"offsetof(Scree{name}, {field}) == {getattr(value, field).offset}"
                yield has_type(f"((Scree{name} *)0)->{field}", kind)
        elif isinstance(value, dict):
            yield from (f"SCREE_{name}_{key.upper()} == {number}" for key, number in value.items())
        elif isinstance(value, int):
            yield f"SCREE_{name} == {value}"
        elif isinstance(value, ctypes._CFuncPtr):
            call = f"{value.__name__}({', '.join(f'*({spell(kind)} *)8' for kind in value.argtypes)})"
            yield has_type(call, value.restype) if value.restype else f"_Generic(({call}, 1), int: 1)"


def test_the_mirror_matches_the_headers():
    lines = [f'_Static_assert({claim}, "");' for claim in claims()]
    assert len(lines) > 500
    command = [os.environ.get("CC", "gcc"), "-fsyntax-only", "-Werror", "-Wconversion", "-I", INCLUDE, "-xc", "-"]
    source = "\n".join(["#include <scree/scree.h>", *lines])
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f'#define SCREE_VERSION "{_c.VERSION}"' in (INCLUDE / "scree/core.h").read_text()
