/* All that the program needs of the operating system beyond standard C. */
#ifndef SCREE_CLI_SYSTEM_H
#define SCREE_CLI_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PATH_BYTES = 4096
};

bool system_stderr_is_terminal(void);

/* Whether the process belongs to a terminal, however its streams are redirected. */
bool system_has_terminal(void);

/* Makes a write past the limit on file sizes fail as on a full disk, instead of ending the program. */
void system_survive_file_limit(void);

/* Makes the allocator give freed memory back to the system, at some cost in speed. */
void system_keep_heap_small(void);

/* Between these two, SIGINT and similar signals are only recorded, so that unfinished files can be removed. Resuming
 * ends the program if one arrived. */
void system_defer_interrupts(void);
void system_resume_interrupts(void);
bool system_interrupted(void);

/* False if the environment names no display. One that it names may still be out of reach. */
bool system_may_have_display(void);

/* Replaces this program with the one called `name` in its folder. Returns only on failure, with errno set. */
void system_exec_sibling(const char *name, char **arguments);

typedef struct Destination {
    char path[PATH_BYTES]; /* absolute, with links followed, so that equal paths mean the same file */
    bool is_stream;        /* a pipe, a device or an open descriptor, which is appended to under the name given */
} Destination;

/* Resolves the file that a write to `path` would reach. On failure, sets errno. */
bool system_find_destination(const char *path, Destination *out);

/* Device and inode, which are the same under each of a file's names. */
typedef struct FileIdentity {
    uint64_t volume, number;
} FileIdentity;

/* Identifies the regular file that `path` resolves to, or a dangling link. False if it is neither. */
bool system_identify(const char *path, FileIdentity *out);

/* False if `path` does not resolve to a folder. */
bool system_identify_folder(const char *path, FileIdentity *out);

/* Where the system's conventions put this program's cache. False if the user has no home. */
bool system_user_cache_folder(char out[PATH_BYTES]);

/* Creates the folder and any missing parents; with `is_private`, for this user alone. On failure, sets errno. */
bool system_make_folders(const char *path, bool is_private);

/* Whether files can be made in this folder. If not, sets errno. */
bool system_can_write_in(const char *folder);

/* Whether the folder's files are kept in memory, as those in /tmp often are. */
bool system_is_in_memory(const char *folder);

/* These follow links. Whatever exists and is not a folder is a file. */
bool system_is_folder(const char *path);
bool system_is_file(const char *path);
bool system_is_irregular(const char *path); /* a folder, pipe, socket or device */

void system_sleep(unsigned seconds);

/* The number of cores that this process may run on. */
unsigned system_core_count(void);

#endif
