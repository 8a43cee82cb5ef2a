#!/usr/bin/env bash
# Builds the named tests for Windows, and runs them under Wine.
set -euo pipefail
cd "$(dirname "$0")/../.."
tests=("$@")

cmake --preset windows --log-level=WARNING
cmake --build build/windows --target "${tests[@]/#/test_}"
tools/windows/wine.sh ctest --test-dir build/windows --output-on-failure --no-tests=error --parallel "$(nproc)" \
    --timeout 600 --tests-regex "^($(IFS='|' && echo "${tests[*]}"))\$"
