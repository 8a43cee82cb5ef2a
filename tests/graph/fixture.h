/* A device and a graph for one test, and a record of what the graph asks of the RHI and of the heap. */
#ifndef SCREE_TESTS_GRAPH_FIXTURE_H
#define SCREE_TESTS_GRAPH_FIXTURE_H

#include "support/test.h"

#include "base/memory.h"

#include <scree/graph.h>

enum {
    MAX_SEEN_BARRIERS = 2048
};

typedef struct SeenBarrier {
    ScreeBarrier barrier;
    uint32_t passes_before;
} SeenBarrier;

/* fixture_begin clears it. */
typedef struct Seen {
    char order[64]; /* the first letter of each pass of add_pass that was recorded */
    uint32_t passes;
    SeenBarrier barriers[MAX_SEEN_BARRIERS];
    uint32_t barrier_count, barrier_calls;
    uint32_t creations, allocations;
    uint32_t failing_allocation; /* set it to make that one fail, counting from 1 */
} Seen;

extern ScreeDevice *device;
extern ScreeGraph *graph;
extern Seen seen;

/* Replaces the device, which at first is of the null back end. */
void fixture_open(ScreeDeviceDesc desc);
int fixture_setup(void **state);
int fixture_teardown(void **state);

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_setup, fixture_teardown)

void fixture_begin(void);

/* Compiles the graph and executes it in a frame of its own. `plan` and `fence` may be NULL. */
ScreeResult fixture_run_timed(ScreeGraphPlan *plan, ScreeTiming timing, ScreeFence *fence);
ScreeResult fixture_run(ScreeGraphPlan *plan);

/* A pass that only notes that it was recorded. */
ScreePass add_pass(const char *name, bool keep);
ScreeResource add_buffer(const char *name, uint64_t size_bytes);
ScreeResource add_texture(const char *name, uint32_t mips);

#endif
