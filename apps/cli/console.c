#include "console.h"

#include "system.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

void console_clear_progress(void) {
    if (system_stderr_is_terminal())
        fputs("\r\033[K", stderr);
}

void console_line(const char *format, ...) {
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    console_clear_progress();
    fprintf(stderr, "scree: %s\n", line);
}

Status check(ScreeResult result, const char *subject) {
    if (result == SCREE_OK)
        return STATUS_DONE;
    if (result == SCREE_ERROR_DEVICE_LOST)
        return STATUS_DEVICE_LOST;
    const char *message = scree_error_message();
    size_t length = subject ? strlen(subject) : 0;
    bool is_named = !subject || (strncmp(message, subject, length) == 0 && message[length] == ':');
    return is_named ? FAIL("%s", message) : FAIL("%s: %s", subject, message);
}

const char *error_without_camera(uint32_t camera) {
    const char *message = scree_error_message();
    char prefix[32];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "camera %u: ", camera);
    return strncmp(message, prefix, length) == 0 ? message + length : message;
}

static void warn(void *user, const char *message) {
    (void)user;
    console_line("warning: %s", message);
}

ScreeLogger console_logger(void) {
    return (ScreeLogger){.warn = warn};
}

void console_show_progress(Progress *progress, double fraction) {
    static const char bar[] = "==============================";
    const int width = (int)sizeof bar - 1;
    int percent = (int)(100 * fraction);
    if (percent == 100 && progress->defers_at_end)
        system_defer_interrupts();
    if (percent != progress->percent && system_stderr_is_terminal())
        fprintf(stderr, "\r%s [%-*.*s] %3d%%", progress->activity, width, width * percent / 100, bar, percent);
    progress->percent = percent;
}

static bool show_progress(void *user, double fraction) {
    Progress *progress = user;
    console_show_progress(progress, fraction);
    return !system_interrupted() && !progress->cancelled;
}

ScreeCookDesc console_cook_desc(Progress *progress) {
    return (ScreeCookDesc){.progress = {show_progress, progress}, .logger = console_logger()};
}

double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
