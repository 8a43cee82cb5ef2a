name: scree
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - c-compiler=2.0
  - cxx-compiler=2.0
  - gcc=15
  - gxx=15
  - sysroot_linux-64=2.28 # the oldest glibc that the package runs on
  - cmake=4.4
  - ninja=1.13
  - pkg-config=0.29
  - patchelf=0.19
  - glslang=16.6
  - spirv-tools=2026.4
  # Graphics
  - libvulkan-headers=1.4
  - libvulkan-loader=1.4
  - vulkan-memory-allocator=3.3
  - volk=3.3
  - vulkan-validation-layers=1.4
  - mesa-lavapipe=26.2
  - wgpu-native=27.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - sdl3=3.4
  # Geometry, images and files
  - meshoptimizer=1.0
  - draco=1.5
  - rapidjson=1.1.0.post20250205
  - fast_float=8.1
  - zstd=1.5
  - xxhash=0.8
  - zlib=1.3
  - libdeflate=1.25
  - libpng=1.6
  - libjpeg-turbo=3.2
  - libwebp=1.6
  - libtiff=4.7
  - openexr=3.4
  # Tests, checks and benchmark scenes
  - cmocka=2.0
  - clang-22=22.1 # for the headers that clang-tidy needs
  - clang-format=22.1
  - clang-tools=22.1
  - python=3.12
  - numpy=2.5
  - mypy=1.20
  - ruff=0.16
