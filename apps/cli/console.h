/* Failures, warnings and progress on standard error. */
#ifndef SCREE_CLI_CONSOLE_H
#define SCREE_CLI_CONSOLE_H

#include <scree/asset.h>

/* The program's exit status. Whoever returns a failure has already reported it. */
typedef enum Status {
    STATUS_DONE,
    STATUS_FAILED,
    STATUS_WRONG_USAGE,
    STATUS_DEVICE_LOST, /* not an exit status, and not yet reported: see session_recover */
} Status;

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        Status tried = (call);                                                                                         \
        if (tried != STATUS_DONE)                                                                                      \
            return tried;                                                                                              \
    } while (0)

#define FAIL(...) (console_line(__VA_ARGS__), STATUS_FAILED)
#define WRONG_USAGE(...) (console_line(__VA_ARGS__), STATUS_WRONG_USAGE)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints exactly one line: control characters in the arguments become '?'. */
__attribute__((format(printf, 1, 2))) void console_line(const char *format, ...);

/* Prints the library's error, prefixed by `subject` unless that is NULL. A lost device is left to the caller. */
Status check(ScreeResult result, const char *subject);

/* The library's error, less the "camera N: " that begins it if it is about that camera. */
const char *error_without_camera(uint32_t camera);

ScreeLogger console_logger(void);

/* A progress bar, which is drawn only on a terminal. */
typedef struct Progress {
    const char *activity;
    _Atomic int percent; /* these two may be used by another thread */
    _Atomic bool cancelled;
    bool defers_at_end; /* a file is written after 100%, so call system_defer_interrupts then */
} Progress;

/* Cook options that show progress and warnings, and cancel on a deferred interrupt. */
ScreeCookDesc console_cook_desc(Progress *progress);
void console_show_progress(Progress *progress, double fraction);
void console_clear_progress(void);

double seconds_now(void);

#endif
