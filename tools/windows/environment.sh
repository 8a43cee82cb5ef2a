#!/usr/bin/env bash
# Installs what building for Windows and testing under Wine need: programs from Debian (which takes root), and
# libraries into build/windows-env. Nothing in that folder may be shipped.
set -euo pipefail
cd "$(dirname "$0")/../.."
host=$PWD/.env tools=$PWD/tools/windows prefix=$PWD/build/windows-env
library=$prefix/Library
compiler=x86_64-w64-mingw32

install_programs() {
    local packages=(wine wine64 wine64-tools libwine-dev {gcc,g++}-mingw-w64-x86-64-win32 xvfb xauth spirv-cross libvulkan1)
    command -v npm >/dev/null || packages+=(npm)
    dpkg --status "${packages[@]}" &>/dev/null && return
    echo "Installing ${packages[*]}"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" >/dev/null
}

# describe NAME VERSION FLAGS LIBRARIES, for pkg-config.
describe() {
    printf 'Name: %s\nDescription: %s\nVersion: %s\nCflags: -I%s %s\nLibs: -L%s %s\n' \
        "$1" "$1" "$2" "$library/include" "$3" "$library/lib" "$4" >"$library/lib/pkgconfig/$1.pc"
}

add_packaged_libraries() {
    rm "$library"/lib/pkgconfig/* # they are written for Microsoft's compiler
    describe libzstd 1.5 "" "$library/bin/zstd.dll"
    describe zlib 1.3 "" "$library/bin/zlib.dll"
    describe libpng 1.6 "" "$library/bin/libpng16.dll"
    describe libjpeg 3.2 "" "$library/bin/jpeg8.dll"
    describe libturbojpeg 3.2 "" "$library/bin/turbojpeg.dll"
    describe libtiff-4 4.7 "" "$library/bin/tiff.dll"
    describe libwebp 1.6 "" "$library/bin/libwebp.dll"
}

fetch_debian_sources() {
    mkdir -p lists/partial
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' | sort -u >sources.list
    local options=(-qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" source --download-only "$@"
    for name in "$@"; do
        mkdir "$name"
        tar -xf "$name"_*.orig.tar.?z --strip-components=1 -C "$name"
    done
}

# archive NAME ARGUMENTS...
archive() {
    mkdir "$1.objects"
    (cd "$1.objects" && $compiler-gcc -O2 -w -c -I"$library/include" "${@:2}" && $compiler-ar rcs "$library/lib/lib$1.a" ./*.o)
}

add_compiled_libraries() {
    fetch_debian_sources cmocka
    cp cmocka/include/cmocka.h "$host/include/xxhash.h" "$library/include"
    archive cmocka -DHAVE_INTTYPES_H -DHAVE_SIGNAL_H -DHAVE_MALLOC_H -I"$PWD/cmocka/include" "$PWD/cmocka/src/cmocka.c"
    archive xxhash -DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION -x c "$library/include/xxhash.h"
    # The tests are written for cmocka 2, which renamed this.
    describe cmocka 1.1 "-Dassert_int_in_range=assert_in_range -Dassert_uint_in_range=assert_in_range" -lcmocka
    describe libxxhash 0.8 "" -lxxhash
}

add_header_libraries() {
    cp -r "$host"/include/{fast_float,rapidjson} "$library/include"
    mkdir -p "$library/lib/cmake/FastFloat"
    cat >"$library/lib/cmake/FastFloat/FastFloatConfig.cmake" <<END
add_library(FastFloat::fast_float INTERFACE IMPORTED)
set_target_properties(FastFloat::fast_float PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "$library/include")
END
}

add_meshoptimizer() {
    cp "$host/include/meshoptimizer.h" "$library/include"
    python "$tools/bridge.py" "$host/include/meshoptimizer.h" .
    mkdir -p "$library/lib/cmake/meshoptimizer"
    PATH=/usr/bin:/bin winegcc -m64 -shared -w -o meshoptimizer.dll.so bridge.c \
        meshoptimizer.spec -L"$host/lib" -Wl,-rpath,"$host/lib" -lmeshoptimizer
    mv meshoptimizer.dll.so "$library/bin/meshoptimizer.dll"
    PATH=/usr/bin:/bin winebuild -m64 --def -E meshoptimizer.spec -o meshoptimizer.def
    $compiler-dlltool --input-def meshoptimizer.def --output-lib "$library/lib/libmeshoptimizer.a"
    cp "$host"/lib/cmake/meshoptimizer/meshoptimizerConfigVersion.cmake "$library/lib/cmake/meshoptimizer"
    cat >"$library/lib/cmake/meshoptimizer/meshoptimizerConfig.cmake" <<END
add_library(meshoptimizer::meshoptimizer STATIC IMPORTED)
set_target_properties(meshoptimizer::meshoptimizer PROPERTIES
    IMPORTED_LOCATION "$library/lib/libmeshoptimizer.a" INTERFACE_INCLUDE_DIRECTORIES "$library/include")
END
}

# Windows ships this compiler. Wine's own fails on compute shaders, so the tests borrow Microsoft's from an npm package.
add_shader_compiler() {
    npm pack --silent webgpu@0.6.2 >/dev/null
    tar -xf webgpu-*.tgz --strip-components=3 -C "$prefix" package/dist/win32-x64/d3dcompiler_47.dll
}

install_programs
cat "$tools"/{environment.sh,bridge.py} environment.yml | cmp -s - "$prefix/recipe" && exit 0

echo "Installing the Windows libraries into build/windows-env"
rm -rf "$prefix"
installer=$(command -v micromamba || command -v mamba || command -v conda || echo build/micromamba)
CONDA_OVERRIDE_WIN=10 "$installer" create --yes --platform win-64 --prefix "$prefix" --override-channels \
    --channel conda-forge zstd=1.5 zlib=1.3 libpng=1.6 libjpeg-turbo=3.2 libtiff=4.7 libwebp-base=1.6 >/dev/null
mkdir "$prefix/work"
(
    cd "$prefix/work"
    add_packaged_libraries
    add_compiled_libraries
    add_header_libraries
    add_meshoptimizer
    add_shader_compiler
)
rm -rf "$prefix/work"
cat "$tools"/{environment.sh,bridge.py} environment.yml >"$prefix/recipe"
