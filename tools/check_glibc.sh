#!/usr/bin/env bash
# Fails unless every ELF file under a folder loads on the glibc that environment.yml pins.
set -euo pipefail
oldest=$(sed -n 's/.*sysroot_linux-64=\([0-9.]*\).*/\1/p' "$(dirname "$0")/../environment.yml")
status=0 count=0

while IFS= read -r -d '' file; do
    cmp --silent --bytes=4 "$file" <(printf '\177ELF') || continue
    count=$((count + 1))
    # A name that is no number, such as GLIBC_ABI_DT_RELR, sorts last, and is newer too.
    needs=$(readelf --version-info "$file" | sed -n '/^Version needs/,$ s/.*Name: GLIBC_\([^ ]*\).*/\1/p')
    newest=$(printf '%s\n' "$oldest" "$needs" | sort --version-sort | tail -n 1)
    if [[ $newest != "$oldest" ]]; then
        echo "$file needs glibc $newest, which is newer than $oldest" >&2
        status=1
    fi
done < <(find "$1" -type f -print0)

((count > 0 && status == 0))
echo "$count files load on glibc $oldest"
