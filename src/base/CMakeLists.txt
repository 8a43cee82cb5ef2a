find_package(Threads REQUIRED)

scree_add_layer(base
    SOURCES error.c file_posix.c folder_posix.c jobs.c library_posix.c maths.c memory.c pool.c ranges.c thread_posix.c
    LIBRARIES Threads::Threads m ${CMAKE_DL_LIBS})
target_compile_definitions(scree_base PRIVATE _GNU_SOURCE)
