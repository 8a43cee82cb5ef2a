"""Prints what a compiled program relies on in the public headers: functions, struct layouts and constants."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

INCLUDE = f"-I{Path(__file__).parent.parent / 'include'}"
HEADER = "#include <scree/scree.h>\n"


def clang(*flags: str) -> str:
    command = ["clang-22", "-std=c17", INCLUDE, *flags, "-x", "c", "-"]
    return subprocess.run(command, input=HEADER, text=True, stdout=subprocess.PIPE, check=True).stdout


def print_number(text: str, expression: str) -> str:
    return f'printf("{text}%llu\\n", (unsigned long long){expression});'


def statements(node: Any) -> Iterator[str]:
    """C that prints the lines of one declaration."""
    name = node.get("name", "")
    parts = [part for part in node.get("inner", []) if part["kind"] in ("FieldDecl", "EnumConstantDecl")]
    if node["kind"] == "FunctionDecl" and name.startswith("scree_"):
        yield f'puts("function {name} {node["type"]["qualType"]}");'
    elif node["kind"] == "RecordDecl" and name.startswith("Scree") and parts:
        yield print_number(f"struct {name} ", f"sizeof({name})")
        for field in parts:
            if field["name"] != "reserved":
                text = f"field {name}.{field['name']} {field['type']['qualType']} at "
                yield print_number(text, f"offsetof({name}, {field['name']})")
    elif node["kind"] == "EnumDecl":
        for constant in parts:
            yield print_number(f"constant {constant['name']} ", constant["name"])


def main() -> None:
    tree = json.loads(clang("-fsyntax-only", "-Xclang", "-ast-dump=json"))
    body = [statement for node in tree["inner"] for statement in statements(node)]
    for _, name, *value in sorted(map(str.split, clang("-E", "-dM").splitlines())):
        if name.startswith("SCREE_") and value and value[0][0].isdigit():
            body.append(print_number(f"constant {name} ", name))
    source = f"{HEADER}#include <stdio.h>\nint main(void) {{{''.join(body)}}}"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "list")
        compiler = os.environ.get("CC", "cc")
        subprocess.run([compiler, INCLUDE, "-o", program, "-x", "c", "-"], input=source, text=True, check=True)
        subprocess.run([program], check=True)


if __name__ == "__main__":
    main()
