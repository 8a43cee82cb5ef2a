/* Decides which calls of a graphics driver fail. The Vulkan layer VK_LAYER_SCREE_faults asks it, in any program:
 *
 *     VK_ADD_LAYER_PATH=build/tests/faults VK_INSTANCE_LAYERS=VK_LAYER_SCREE_faults SCREE_FAULT=RULE scree ...
 *
 * A rule has three words: `memory` or `lose`; parts of the names of the calls that it counts, or `*`; and which of
 * those calls fail, counted from 1 through the life of the process:
 *
 *     memory AllocateMemory 3    the third allocation finds no memory
 *     lose Submit,Wait 4,9-      the fourth of these loses its device, and so does each from the ninth on
 *
 * If SCREE_FAULT_TRIGGER names a file, the rule waits for that to appear, removes it, and counts anew each time.
 * It serves one device at a time. */
#ifndef SCREE_TESTS_FAULTS_H
#define SCREE_TESTS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

#define FAULTS_API __attribute__((visibility("default")))

typedef enum Fault {
    FAULT_NONE,
    FAULT_MEMORY,
    FAULT_LOSS,
} Fault;

typedef enum CallKind {
    CALL_ALLOCATES, /* it can only run out of memory */
    CALL_CREATES,   /* it can also find a loss, but still works after one */
    CALL_QUEUES,    /* it can run out of memory, and reports a loss each time */
    CALL_WAITS,     /* it only reports a loss */
} CallKind;

/* Replaces the rule. NULL leaves none, but a lost device stays lost. */
FAULTS_API __attribute__((format(printf, 1, 2))) void faults_set_rule(const char *format, ...);

/* Whether the rule has made a call fail. */
FAULTS_API bool faults_struck(void);

/* For the driver's side; safe on any thread. */
FAULTS_API Fault faults_decide(const char *call, CallKind kind);
FAULTS_API void faults_new_device(void);

#endif
