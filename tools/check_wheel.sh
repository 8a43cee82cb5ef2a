#!/usr/bin/env bash
# Installs Scree as Python's users do, into fresh environments outside the checkout: the wheel of `make wheel`, and HEAD
# from a git URL.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD wheel=$(echo "$PWD"/build/dist/*.whl)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# Runs a command with none of the checkout's settings.
bare() {
    env -i HOME="$work" "$@"
}

tools/environment.sh tests/wheel/oldest.yml "$work/oldest"
tools/environment.sh tests/wheel/newest.yml "$work/newest"
cp tests/wheel/*.py "$work"
cd "$work"

bare oldest/bin/pip install --quiet --no-index --root-user-action=ignore "$wheel"
bare oldest/bin/python use.py "$checkout"

package=$(echo "$work"/oldest/lib/python3.10/site-packages/scree)
if grep -rlF "$(realpath "$checkout/.env")" "$package"; then
    fail "the wheel names the environment that it was built in"
fi
sysroot=$("${CC:-cc}" -print-sysroot)/lib64
for program in scree scree-view; do
    bare "$sysroot"/ld-linux*.so.* --inhibit-cache --library-path "$sysroot" "$package/_native/bin/$program" --version
done

# Unlike pip, the wheel package checks each file against its hash.
bare oldest/bin/python -m wheel unpack --dest unpacked "$wheel"
for order in "scree torch cv2" "cv2 torch scree"; do
    bare PYTHONPATH="$(echo "$work"/unpacked/*)" "$checkout/.env-python/bin/python" neighbours.py $order
done

# pip clones HEAD, which makes an environment of its own, and removes both before Scree is used. Make's settings and the
# checkout's tools are left out, but not the user's, which the conda installer needs. This one leaves out
# lavapipe, and so needs the environment's.
path=$(tr : '\n' <<<"$PATH" | grep -vF "$checkout/" | paste -sd :)
env -u CC -u CXX -u CMAKE_PREFIX_PATH -u PKG_CONFIG_PATH -u MAKEFLAGS PATH="$path" WHEEL_LAVAPIPE=OFF \
    newest/bin/pip install --quiet --no-index --no-cache-dir --root-user-action=ignore "git+file://$checkout"
bare VK_ADD_DRIVER_FILES="$work/newest/share/vulkan/icd.d" newest/bin/python use.py "$checkout"
mkdir no_drivers
bare VK_DRIVER_FILES="$work/no_drivers" newest/bin/python use.py "$checkout" 2>message && fail "it drew with no driver"
grep -F "scree.UnsupportedError: no Vulkan driver loaded: install" message || fail "$(<message)"
