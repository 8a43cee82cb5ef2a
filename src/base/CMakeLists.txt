# A dependency's package asks for the flag later, and the cache remembers. Without this, the second configure would add
# it, and everything would be compiled again.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

set(system bulk_posix.c file_posix.c folder_posix.c library_posix.c output_posix.c process_posix.c
    thread_posix.c)
if(WIN32)
    set(system bulk_windows.c file_windows.c folder_windows.c library_windows.c output_windows.c
        process_windows.c thread_windows.c wide_windows.c)
endif()

scree_add_layer(base
    SOURCES bulk.c error.c file.c file_reader.c folder.c jobs.c maths.c memory.c output.c pool.c ranges.c spill.c tasks.c
            workspace.c ${system}
    LIBRARIES Threads::Threads m ${CMAKE_DL_LIBS})
target_compile_definitions(scree_base PRIVATE _GNU_SOURCE)
