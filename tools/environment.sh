#!/usr/bin/env bash
# Usage: environment.sh [FILE FOLDER]
# Brings an environment in line with its list of packages; by default, .env with environment.yml. A folder that is a link
# belongs to another checkout and is left alone.
set -euo pipefail
cd "$(dirname "$0")/.."
file=${1:-environment.yml} folder=${2:-.env}

if [ -L "$folder" ] || cmp -s "$file" "$folder/environment.yml"; then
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
mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- \([^ ]*\).*/\1/p' "$file")
action=create
[ ! -d "$folder/conda-meta" ] || action=install

echo "Installing the packages of $file into $folder with $installer"
"$installer" $action --yes --quiet --prefix "$(realpath --canonicalize-missing "$folder")" \
    --override-channels --channel conda-forge "${packages[@]}"
cp "$file" "$folder/environment.yml"
