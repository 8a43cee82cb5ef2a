#!/usr/bin/env bash
# Runs a command, such as `wine build/windows/tests/bin/test_rhi.exe`, where Wine has a display, Direct3D 12 over
# lavapipe, and the libraries of build/windows-env.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
prefix=$checkout/build/windows-env

export WINEPREFIX=$prefix/wine WINEPATH=$prefix/Library/bin
export WINEDEBUG=${WINEDEBUG:--all} WINE_D3D_CONFIG=renderer=vulkan
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;d3dcompiler_47=n'
export VKD3D_CONFIG=virtual_heaps # otherwise lavapipe takes seconds to set up each descriptor heap
export LC_ALL=C.UTF-8             # or Wine cannot spell every file name
export VK_ICD_FILENAMES=$checkout/.env/share/vulkan/icd.d/lvp_icd.x86_64.json
unset VK_ADD_DRIVER_FILES

if [ ! -d "$WINEPREFIX" ]; then
    DISPLAY='' wineboot --init &>/dev/null
    wineserver --wait
    cp --remove-destination "$prefix/d3dcompiler_47.dll" "$WINEPREFIX/drive_c/windows/system32"
fi
# Wine's services start first, or they would hold the first program's output open. They must not outlive the display.
exec xvfb-run --auto-servernum bash -c '
    { wineserver --persistent; wine cmd /c exit; } &>/dev/null
    "$@"; status=$?; wineserver --kill; exit $status' - "$@"
