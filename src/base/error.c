#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The library's only state outside its objects. */
static _Thread_local char last_message[ERROR_MESSAGE_BYTES];

/* Messages quote names from files, which must not add line breaks or terminal escape sequences. */
static void replace_control_characters(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            *text = '?';
}

const char *scree_error_message(void) {
    return last_message;
}

void error_set(const char *format, ...) {
    char text[ERROR_MESSAGE_BYTES]; /* the arguments may quote the last message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    replace_control_characters(text);
    memcpy(last_message, text, strlen(text) + 1);
}

void error_prefix(const char *format, ...) {
    char prefix[ERROR_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_set("%s: %s", prefix, last_message);
}

ScreeResult check_reserved(const void *desc, size_t desc_bytes, size_t reserved_bytes) {
    const unsigned char *bytes = desc; /* `reserved` is its end, and may begin at any multiple of four */
    for (size_t i = desc_bytes - reserved_bytes; bytes && i < desc_bytes; i += sizeof(uint32_t))
        if (memcmp(bytes + i, &(uint32_t){0}, sizeof(uint32_t)) != 0)
            return FAIL(SCREE_ERROR_ARGUMENT, "a descriptor's reserved words are not zero: it was not initialized, or "
                                              "it needs a later Scree than " SCREE_VERSION);
    return SCREE_OK;
}

ScreeResult error_from_errno(const char *action) {
    ScreeResult code = errno == ENOMEM ? SCREE_ERROR_MEMORY : SCREE_ERROR_IO;
    return FAIL(code, "cannot %s: %s", action, strerror(errno));
}

bool error_defer(DeferredError *kept, ScreeResult result) {
    if (result != SCREE_OK && kept->result == SCREE_OK) {
        kept->result = result;
        memcpy(kept->message, last_message, strlen(last_message) + 1);
    }
    return result == SCREE_OK;
}

void log_warning(const ScreeLogger *logger, const char *format, ...) {
    if (!logger || !logger->warn)
        return;
    char text[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    replace_control_characters(text);
    logger->warn(logger->user, text);
}

void log_with_path(void *user, const char *message) {
    const PathLogger *target = user;
    log_warning(target->logger, "%s: %s", target->path, message);
}
