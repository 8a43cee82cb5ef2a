if(NOT LINUX)
    return()
endif()

add_library(fuzz_support STATIC bundle.c target.c use.c)
target_link_libraries(fuzz_support PUBLIC test_support scree_cook scree_scene)
target_include_directories(fuzz_support SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIR})

# Makes test_fuzz_<name>: libFuzzer's program in the `fuzz` preset, and otherwise a test that replays cases/<name>.
function(scree_add_fuzz_target name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;WRAP")
    scree_add_test(fuzz_${name} SOURCES ${arg_SOURCES} LIBRARIES fuzz_support)
    target_compile_definitions(test_fuzz_${name} PRIVATE FORMAT="${name}" CASES="tests/fuzz/cases/${name}")
    list(TRANSFORM arg_WRAP PREPEND LINKER:--wrap=)
    target_link_options(test_fuzz_${name} PRIVATE ${arg_WRAP})
    if(SCREE_SANITIZE MATCHES fuzzer)
        target_link_options(test_fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(test_fuzz_${name} PRIVATE replay.c)
    endif()
endfunction()

foreach(format gltf obj ply stl)
    scree_add_fuzz_target(${format} SOURCES model.c
        WRAP file_reader_open file_reader_open_from path_kind path_match_case path_resolve)
endforeach()
target_sources(test_fuzz_gltf PRIVATE json_mutator.cpp)

scree_add_fuzz_target(scree SOURCES scree.c WRAP file_reader_open file_reader_size file_reader_read file_reader_close)
target_compile_definitions(test_fuzz_scree PRIVATE SEALED_CASE="tests/fuzz/cases/scree/node_pages.scree")

scree_add_fuzz_target(poses SOURCES poses.c json_mutator.cpp WRAP photograph_measure)

scree_add_fuzz_target(tile SOURCES tile.c)
