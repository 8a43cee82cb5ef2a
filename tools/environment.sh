#!/usr/bin/env bash
# Brings .env in line with environment.yml. A .env that is a link belongs to another checkout and is left alone.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -L .env ] || cmp -s environment.yml .env/environment.yml; then
    exit 0
fi

fetch_micromamba() {
    local platform=linux-64
    [ "$(uname -m)" = x86_64 ] || platform=linux-$(uname -m)
    local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
    echo "Fetching $url"
    mkdir -p build
    if ! curl --fail --silent --show-error --location --output build/micromamba "$url"; then
        echo "Scree's build needs micromamba, mamba or conda on PATH, and fetching micromamba with curl failed." >&2
        echo "Save $url as 'micromamba' in a folder on PATH, make it executable, and run make again." >&2
        exit 1
    fi
    chmod +x build/micromamba
}

if [ "$(uname -s)" != Linux ]; then
    echo "The pinned environment is for Linux. docs/contributing.md tells how to build with CMake alone." >&2
    exit 1
fi

if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
    fetch_micromamba
    installer=build/micromamba
fi

# The three installers differ in how they take an environment file, but agree on a list of packages.
mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- \([^ ]*\).*/\1/p' environment.yml)
action=create
[ ! -d .env/conda-meta ] || action=install

echo "Installing the packages of environment.yml into .env with $installer"
"$installer" $action --yes --quiet --prefix "$PWD/.env" --override-channels --channel conda-forge "${packages[@]}"
cp environment.yml .env/environment.yml
