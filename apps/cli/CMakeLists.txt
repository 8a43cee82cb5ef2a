pkg_check_modules(cli_libraries REQUIRED IMPORTED_TARGET libdeflate)
find_package(OpenEXR 3.4 CONFIG REQUIRED)

# All of the program but view_show, which the viewer defines in another way.
add_library(scree_commands OBJECT
    main.c options.c values.c console.c system_posix.c cache.c camera.c session.c session_device.c session_frame.c
    authors.c formats.c guard.c image_files.c outputs.c paths.c reading.c report.c report_json.cpp usage.c
    bench.c cook.c devices.c info.c info_parts.c render.c view.c
    batch/batch.c batch/data_set.c batch/pipeline.c batch/saving.c batch/shard.c batch/view_files.c
    encoding/deflate_block.c encoding/deflate_matches.c encoding/deflate_runs.c encoding/exr.c encoding/huffman.c
    encoding/npy.c encoding/png.c encoding/scratch.c
    demo/demo.c demo/land.c demo/noise.c demo/rock.c demo/surface.c demo/tree.c)
set_source_files_properties(system_posix.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_include_directories(scree_commands SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
target_link_libraries(scree_commands PUBLIC scree PkgConfig::cli_libraries OpenEXR::OpenEXRCore m)
scree_strict_warnings(scree_commands)

add_executable(scree_cli view_launcher.c)
set_target_properties(scree_cli PROPERTIES OUTPUT_NAME scree)
target_link_libraries(scree_cli PRIVATE scree_commands)
scree_strict_warnings(scree_cli)
