#include "faults.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Rule {
    Fault fault;
    char calls[64], numbers[256];
    uint64_t count;
    bool awaits_trigger, has_struck;
} Rule;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Rule rule;
static const char *trigger;
static bool is_lost;

static Rule parse(const char *text) {
    Rule parsed = {0};
    char fault[8];
    if (sscanf(text, "%7s %63s %255s", fault, parsed.calls, parsed.numbers) != 3 ||
        (strcmp(fault, "lose") != 0 && strcmp(fault, "memory") != 0)) {
        fprintf(stderr, "'%s' is no rule of faults\n", text);
        abort();
    }
    parsed.fault = strcmp(fault, "lose") == 0 ? FAULT_LOSS : FAULT_MEMORY;
    return parsed;
}

__attribute__((constructor)) static void read_environment(void) {
    const char *text = getenv("SCREE_FAULT");
    rule = text ? parse(text) : (Rule){0};
    trigger = getenv("SCREE_FAULT_TRIGGER");
    rule.awaits_trigger = trigger != NULL;
}

void faults_set_rule(const char *format, ...) {
    char text[sizeof rule];
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
    }
    pthread_mutex_lock(&mutex);
    rule = format ? parse(text) : (Rule){0};
    pthread_mutex_unlock(&mutex);
}

bool faults_struck(void) {
    pthread_mutex_lock(&mutex);
    bool has_struck = rule.has_struck;
    pthread_mutex_unlock(&mutex);
    return has_struck;
}

static bool is_listed(const char *numbers, uint64_t number) {
    for (char *end;; numbers = end + 1) {
        uint64_t listed = strtoull(numbers, &end, 10);
        if (*end == '-' ? number >= listed : number == listed)
            return true;
        if (*end != ',')
            return false;
    }
}

static bool is_counted(const char *call, CallKind kind) {
    if (!rule.fault || rule.awaits_trigger || kind == (rule.fault == FAULT_MEMORY ? CALL_WAITS : CALL_ALLOCATES))
        return false;
    char parts[sizeof rule.calls], *rest = memcpy(parts, rule.calls, sizeof parts);
    for (const char *part; (part = strsep(&rest, ","));)
        if (strcmp(part, "*") == 0 || strstr(call, part))
            return true;
    return false;
}

static Fault apply_rule(const char *call, CallKind kind) {
    if (trigger && remove(trigger) == 0) {
        rule.awaits_trigger = false;
        rule.count = 0;
    }
    if (is_lost)
        return kind == CALL_QUEUES || kind == CALL_WAITS ? FAULT_LOSS : FAULT_NONE;
    if (!is_counted(call, kind) || !is_listed(rule.numbers, ++rule.count))
        return FAULT_NONE;
    rule.has_struck = true;
    is_lost = rule.fault == FAULT_LOSS;
    return rule.fault;
}

Fault faults_decide(const char *call, CallKind kind) {
    pthread_mutex_lock(&mutex);
    Fault fault = apply_rule(call, kind);
    pthread_mutex_unlock(&mutex);
    return fault;
}

void faults_new_device(void) {
    pthread_mutex_lock(&mutex);
    is_lost = false;
    pthread_mutex_unlock(&mutex);
}
