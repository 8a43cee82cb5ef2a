# The front door. CMake does the building, with the tools and libraries of the environment in .env.

SHELL := bash
ENVIRONMENT := $(CURDIR)/.env
CORES := $(shell nproc)

# The last folder has ar, ld and objcopy, for a machine without its own.
export PATH := $(ENVIRONMENT)/bin:$(PATH):$(ENVIRONMENT)/$(shell uname -m)-conda-linux-gnu/bin
export CMAKE_PREFIX_PATH := $(ENVIRONMENT)
export PKG_CONFIG_PATH := $(ENVIRONMENT)/lib/pkgconfig
export CC := gcc
export CXX := g++

sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(foreach type,$(1),'*.$(type)')))
WINDOWS_ONLY = $(filter %_windows.c %/d3d12.c src/rhi/d3d12/%,$(call sources,c))
TIDIED = $(filter-out $(WINDOWS_ONLY),$(call sources,c))
FORMATTED = $(call sources,c h cpp glsl comp vert frag mesh)

.PHONY: build demo test test-sanitize test-threads fuzz test-msl test-d3d12 lint lint-python lint-windows format clean environment

build: environment
	cmake --preset release --log-level=WARNING
	cmake --build build

demo: build
	cd build && bin/scree demo

PREFIX ?= /usr/local

.PHONY: installable install package test-install

installable: environment
	cmake --preset release --log-level=WARNING
	cmake --build build --target scree_installable

install: installable
	cmake --install build --prefix "$(PREFIX:~/%=$(HOME)/%)"

package: installable
	cpack --config build/CPackConfig.cmake -B build

test-install: package
	tools/check_install.sh

# Most of a GPU test's time on lavapipe goes into optimizing shaders that then draw a few small images.
test test-sanitize test-threads test-python test-d3d12: export GALLIVM_PERF := nopt

test: build
	ctest --test-dir build --output-on-failure --no-tests=error --parallel $(CORES)

.PHONY: wheel test-wheel test-python environment-python

# OFF leaves out the software driver, which is most of the wheel.
WHEEL_LAVAPIPE ?= ON

wheel: environment
	cmake --preset release --log-level=WARNING
	cmake --build build --target scree_shared scree_cli scree_view
	python -B tools/wheel/pack.py build $(ENVIRONMENT) --lavapipe $(WHEEL_LAVAPIPE)

test-wheel: wheel environment-python
	tools/check_wheel.sh

PYTHON_ENVIRONMENT := $(CURDIR)/.env-python

test-python: build environment-python
	PYTHONPATH=$(CURDIR)/build/python $(PYTHON_ENVIRONMENT)/bin/python -m pytest $(PYTEST_OPTIONS)

environment-python:
	@tools/environment.sh environment-python.yml .env-python

.PHONY: build-sanitize build-threads

build-sanitize: environment
	cmake --preset sanitize --log-level=WARNING
	cmake --build build/sanitize

build-threads: environment
	cmake --preset threads --log-level=WARNING
	cmake --build build/threads --target thread_tests

# The drivers and validation free so much that the default quarantine slows every test.
test-sanitize: export ASAN_OPTIONS := quarantine_size_mb=8
test-sanitize: export LSAN_OPTIONS := suppressions=$(CURDIR)/tools/known_leaks.txt:print_suppressions=0
test-sanitize: build-sanitize
	ctest --test-dir build/sanitize --output-on-failure --no-tests=error --parallel $(CORES) $(CTEST_OPTIONS)

# Where addresses are randomized widely, ThreadSanitizer cannot start; a container may forbid turning that off.
test-threads: export TSAN_OPTIONS := halt_on_error=1
test-threads: build-threads
	$$(setarch -R true 2>/dev/null && echo setarch -R) ctest --test-dir build/threads --output-on-failure \
		--no-tests=error --parallel $(CORES) --tests-regex '^(base_jobs$$|asset_names$$|threads_)'

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= gltf obj ply stl poses scree tile

fuzz: environment
	cmake --preset fuzz --log-level=WARNING
	cmake --build build/fuzz --target $(FUZZ_TARGETS:%=test_fuzz_%)
	for target in $(FUZZ_TARGETS); do \
		mkdir -p build/fuzz/corpus/$$target && \
		build/fuzz/tests/bin/test_fuzz_$$target -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=16384 \
			-entropic_scale_per_exec_time=1 \
			-artifact_prefix=build/fuzz/$$target- build/fuzz/corpus/$$target tests/fuzz/cases/$$target || exit; \
	done

# Needs spirv-cross, which conda-forge lacks.
test-msl: build
	python tools/check_portable_shaders.py build/src/render/scree_render.shaders

# Builds for Windows, and tests under Wine. The native build draws the images that the renderer's must match.
test-d3d12: environment
	cmake --preset release --log-level=WARNING
	cmake --build build --target make_tier_files
	build/tests/bin/make_tier_files
	tools/windows/environment.sh
	tools/windows/test.sh base_bulk base_file base_folder base_jobs base_output import_root rhi graph_gpu graph_table render_tiers

# Needs the compile commands that test-d3d12 leaves.
lint-windows: environment
	@echo clang-tidy; printf '%s\n' $(WINDOWS_ONLY) | xargs -n 1 -P $(CORES) clang-tidy -p build/windows --quiet \
		--extra-arg=--target=x86_64-w64-mingw32

# NumPy's annotations need Python 3.12, so what users run is checked against 3.10 apart, without them.
lint-python: environment environment-python
	ruff format --check
	ruff check
	mypy
	mypy --config-file= --python-version 3.10 --no-site-packages --ignore-missing-imports \
		python/scree examples/python tools/wheel/backend.py

# clang-tidy reads the build's compile commands and its embedded shaders.
lint: build lint-python
	@echo clang-format; clang-format --dry-run --Werror $(FORMATTED)
	python -m unittest discover --start-directory tools --quiet
	python tools/check_includes.py
	tools/check_headers.sh
	python tools/list_api.py | diff tools/api.txt -
	@echo clang-tidy; printf '%s\n' $(TIDIED) | xargs -n 1 -P $(CORES) clang-tidy -p build --quiet

format: environment
	@echo clang-format; clang-format -i $(FORMATTED)
	ruff format

clean:
	rm -rf build

environment:
	@tools/environment.sh
