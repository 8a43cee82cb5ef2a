#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

static atomic_int deferred_signal;

bool system_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

bool system_has_terminal(void) {
    int descriptor = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void note_signal(int number) {
    deferred_signal = number;
}

static void handle_interrupts(void (*handler)(int)) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void system_survive_file_limit(void) {
    signal(SIGXFSZ, SIG_IGN);
}

/* glibc raises both thresholds as large blocks are freed, after which each thread's arena keeps up to 64 MiB. Setting
 * one fixes them. */
void system_keep_heap_small(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
#endif
}

void system_defer_interrupts(void) {
    handle_interrupts(note_signal);
}

void system_resume_interrupts(void) {
    handle_interrupts(SIG_DFL);
    if (deferred_signal)
        raise(deferred_signal);
}

bool system_interrupted(void) {
    return deferred_signal != 0;
}

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

static bool join(char out[PATH_BYTES], const char *folder, const char *name) {
    return snprintf(out, PATH_BYTES, "%s/%s", strcmp(folder, "/") ? folder : "", name) < PATH_BYTES ||
           fail_with(ENAMETOOLONG);
}

static bool find_folder(const char *path, char folder[PATH_BYTES]) {
    char copy[PATH_BYTES];
    snprintf(copy, sizeof copy, "%s", path);
    return realpath(dirname(copy), folder);
}

bool system_may_have_display(void) {
#ifdef __APPLE__
    return true;
#else
    const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
    return (x11 && *x11) || (wayland && *wayland);
#endif
}

void system_exec_sibling(const char *name, char **arguments) {
    char self[PATH_BYTES], folder[PATH_BYTES], sibling[PATH_BYTES];
    bool found = realpath("/proc/self/exe", self) || realpath(arguments[0], self);
    if (found && find_folder(self, folder) && join(sibling, folder, name))
        execv(sibling, arguments);
}

static bool resolve_new_file(const char *path, char out[PATH_BYTES]) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char folder[PATH_BYTES];
    return *name ? find_folder(path, folder) && join(out, folder, name) : fail_with(EISDIR);
}

/* Such a path may lead to a regular file that the shell is appending to, which must not be replaced. */
static bool names_descriptor(const char *path) {
    static const char *const starts[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(path, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

bool system_find_destination(const char *path, Destination *out) {
    *out = (Destination){0};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && S_ISDIR(status.st_mode))
        return fail_with(EISDIR);
    out->is_stream = exists && (!S_ISREG(status.st_mode) || names_descriptor(path));
    if (out->is_stream)
        return snprintf(out->path, sizeof out->path, "%s", path) < PATH_BYTES || fail_with(ENAMETOOLONG);
    return exists ? realpath(path, out->path) != NULL : resolve_new_file(path, out->path);
}

bool system_identify(const char *path, FileIdentity *out) {
    struct stat status;
    if (stat(path, &status) == 0 ? !S_ISREG(status.st_mode) : lstat(path, &status) != 0)
        return false;
    *out = (FileIdentity){status.st_dev, status.st_ino};
    return true;
}

bool system_identify_folder(const char *path, FileIdentity *out) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    *out = (FileIdentity){status.st_dev, status.st_ino};
    return true;
}

bool system_user_cache_folder(char out[PATH_BYTES]) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache == '/')
        return join(out, cache, "scree");
    return home && *home && join(out, home, ".cache/scree");
}

bool system_make_folders(const char *path, bool is_private) {
    mode_t mode = is_private ? S_IRWXU : S_IRWXU | S_IRWXG | S_IRWXO;
    char part[PATH_BYTES];
    snprintf(part, sizeof part, "%s", path);
    for (char *slash = strchr(part + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(part, mode); /* a failure shows at the last part */
        *slash = '/';
    }
    struct stat status;
    if (mkdir(path, mode) != 0 && errno != EEXIST)
        return false;
    return stat(path, &status) == 0 && (S_ISDIR(status.st_mode) || fail_with(ENOTDIR));
}

bool system_can_write_in(const char *folder) {
    return access(folder, W_OK | X_OK) == 0 && (system_is_folder(folder) || fail_with(ENOTDIR));
}

bool system_is_in_memory(const char *folder) {
#ifdef __linux__
    struct statfs about;
    return statfs(folder, &about) == 0 && (about.f_type == TMPFS_MAGIC || about.f_type == RAMFS_MAGIC);
#else
    return false;
#endif
}

bool system_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool system_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool system_is_irregular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

void system_sleep(unsigned seconds) {
    sleep(seconds);
}

unsigned system_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}
