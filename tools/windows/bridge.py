#!/usr/bin/env python3
"""Write the sources of a Wine DLL that passes each call of meshoptimizer on to the host's library.

Windows programs under Wine then cook with the very library that the Linux build uses.
Usage: bridge.py HEADER FOLDER
"""

import re
import sys
from pathlib import Path

DECLARATION = re.compile(r"^MESHOPTIMIZER_(?:API|EXPERIMENTAL) ([\w *]+) (meshopt_\w+)\(([^()]*)\);", re.MULTILINE)


def thunk(result: str, name: str, parameters: str) -> str:
    arguments = "" if parameters == "void" else ", ".join(re.findall(r"(\w+)(?:\[\w*\])?\s*(?:,|$)", parameters))
    return f"__attribute__((ms_abi)) {result} pass_{name}({parameters}) {{ return {name}({arguments}); }}\n"


def main(header: Path, folder: Path) -> None:
    functions = DECLARATION.findall(header.read_text(encoding="utf-8"))
    thunks = "".join(thunk(*function) for function in functions)
    (folder / "bridge.c").write_text(f'#include "{header}"\n{thunks}', encoding="utf-8")
    exports = "".join(f"@ cdecl {name}() pass_{name}\n" for _, name, _ in functions)
    (folder / "meshoptimizer.spec").write_text(exports, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
