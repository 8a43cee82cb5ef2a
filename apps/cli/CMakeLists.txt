pkg_check_modules(cli_libraries REQUIRED IMPORTED_TARGET libdeflate jansson)
find_package(Threads REQUIRED)

add_executable(scree_cli
    main.c options.c values.c console.c outputs.c formats.c system_posix.c cache.c camera.c stage.c
    bench.c cook.c devices.c info.c render.c
    png_encoder.c batch/batch.c batch/colmap.c batch/crew.c batch/nerf.c batch/pipeline.c batch/poses.c
    batch/view_files.c
    demo/demo.c demo/land.c demo/noise.c demo/rock.c demo/surface.c)
set_target_properties(scree_cli PROPERTIES OUTPUT_NAME scree)
set_source_files_properties(system_posix.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(scree_cli PRIVATE scree PkgConfig::cli_libraries Threads::Threads m)
scree_strict_warnings(scree_cli)
