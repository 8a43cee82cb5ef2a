#!/usr/bin/env bash
# Compiles each public header alone, as C and as C++. Including it twice also tries its guard.
set -euo pipefail
cd "$(dirname "$0")/../include"

flags=(-I. -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Werror)
for header in scree/*.h; do
    source=$(printf '#include <%s>\n' "$header" "$header")
    "${CC:-cc}" -x c -std=c17 -Wstrict-prototypes "${flags[@]}" - <<<"$source"
    "${CXX:-c++}" -x c++ -std=c++17 "${flags[@]}" - <<<"$source"
done
