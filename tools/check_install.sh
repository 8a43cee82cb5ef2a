#!/usr/bin/env bash
# Uses Scree as other projects do: the archive of `make package` unpacked elsewhere, and HEAD through FetchContent.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# Runs a program with no environment. Its picture must be black in the corner, and grey or green in the middle.
check_picture() {
    local corner red green blue
    env -i "$1" pyramid.obj >picture.ppm
    corner=$(tail -c 3 picture.ppm | od -An -tu1 | tr -d ' ')
    read -r red green blue < <(tail -c $((3 * (128 * 64 + 64))) picture.ppm | od -An -tu1 -N3)
    local seen=grey
    ((green > 2 * red && green > 2 * blue)) && seen=green
    [[ $corner == 000 && $green -gt 40 && $seen == "$2" ]] || fail "$1 drew $red $green $blue instead of $2"
    echo "$1 draws"
}

check_consumer() {
    cmake -S consumer -B "$1" -G Ninja --log-level=WARNING "${@:2}"
    cmake --build "$1" -- --quiet
    check_picture "$1/draw" grey
    check_picture "$1/draw_green" green
}

cp -r examples/consumer examples/pyramid.obj "$work"
cd "$work"
mkdir scree
tar -xf "$checkout"/build/scree-*.tar.gz -C scree --strip-components=1

public=$(awk '$1 == "function" { print $2 }' "$checkout/tools/api.txt" | sort)
diff <(echo "$public") <(nm -j --defined-only --dynamic scree/lib*/libscree.so | sort)
diff <(echo "$public") <(nm -j --defined-only --extern-only scree/lib*/libscree.a | sort)

env -i LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded scree/bin/scree render pyramid.obj -o picture.png --size 64x64
if grep -F -e "$checkout" -e "$(realpath "$checkout/.env")" loaded.*; then
    fail "the installed program looks for libraries in the checkout"
fi

read -ra flags < <(PKG_CONFIG_PATH=$(echo "$work"/scree/lib*/pkgconfig) pkg-config --cflags --libs scree)
"${CC:-cc}" consumer/draw.c -o with_pkg_config "${flags[@]}"
check_picture ./with_pkg_config grey

check_consumer found -DCMAKE_PREFIX_PATH="$work/scree"
check_consumer fetched -DSCREE_URL="file://$checkout" -DSCREE_COMMIT="$(git -C "$checkout" rev-parse HEAD)"
