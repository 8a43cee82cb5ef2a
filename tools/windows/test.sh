#!/usr/bin/env bash
# Builds the tests that run on Windows, and runs them under Wine.
set -euo pipefail
cd "$(dirname "$0")/../.."
tests=(base_file base_jobs rhi graph_gpu graph_table)

cmake --preset windows --log-level=WARNING
cmake --build build/windows --target "${tests[@]/#/test_}"
tools/windows/wine.sh ctest --test-dir build/windows --output-on-failure --no-tests=error --parallel "$(nproc)" \
    --timeout 300 --tests-regex "^($(IFS='|' && echo "${tests[*]}"))\$"
