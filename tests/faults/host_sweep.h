/* Runs a loop's body once undisturbed, and then once for each of its allocations, which fails. */
#ifndef SCREE_TESTS_FAULTS_HOST_SWEEP_H
#define SCREE_TESTS_FAULTS_HOST_SWEEP_H

#include "support/test.h"

typedef struct HostSweep {
    /* Zero, or how many allocations to pick at random. A sample spares shared libraries, and does not look for leaks.
     */
    uint32_t samples;
    Random random;
    uint32_t round, errors;
    uint64_t failing;     /* this round's allocation, counted from 1; zero in the undisturbed round */
    uint64_t allocations; /* in the undisturbed round */
    uint64_t start;
    bool stays_full;
    int64_t live_blocks;
    uint64_t fingerprint;
} HostSweep;

/* Whether SCREE_TEST_THOROUGH is set. Each allocation then has a second round, in which all after it fail too. */
bool host_sweep_is_thorough(void);

/* `for (HostSweep sweep = {0}; host_sweep_next(&sweep);)`. Fails the test if a round leaks, or none gives an error. */
bool host_sweep_next(HostSweep *sweep);

/* Allocations fail between these two. */
void host_sweep_arm(HostSweep *sweep);
void host_sweep_disarm(HostSweep *sweep);

/* Whether `result` is an error, which must then say that memory ran out. From then on there is memory again. */
bool host_sweep_failed(HostSweep *sweep, ScreeResult result);

/* The bytes are those of the undisturbed round. Call it once a round. */
void host_sweep_compare(HostSweep *sweep, const void *bytes, size_t size);

#endif
