
pkg_check_modules(libpng REQUIRED IMPORTED_TARGET libpng)
add_library(test_reading STATIC reading.c)
target_link_libraries(test_reading PUBLIC test_support scree_import PRIVATE PkgConfig::libpng)
foreach(subject source obj mtl ply stl)
    scree_add_test(import_${subject} SOURCES ${subject}.c LIBRARIES test_reading)
endforeach()
