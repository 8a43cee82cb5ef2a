#include "fixture.h"

ScreeDevice *device;
ScreeGraph *graph;
Seen seen;

__typeof__(scree_cmd_barriers) __real_scree_cmd_barriers;

void __wrap_scree_cmd_barriers(ScreeCommands *commands, const ScreeBarrier *barriers, uint32_t count) {
    assert_true(seen.barrier_count + count <= MAX_SEEN_BARRIERS);
    for (uint32_t i = 0; i < count; i++)
        seen.barriers[seen.barrier_count++] = (SeenBarrier){barriers[i], seen.passes};
    seen.barrier_calls++;
    __real_scree_cmd_barriers(commands, barriers, count);
}

#define COUNT_CREATIONS(function, Desc, Handle)                                                                        \
    __typeof__(function) __real_##function;                                                                            \
    ScreeResult __wrap_##function(ScreeDevice *owner, Desc desc, Handle *out) {                                        \
        seen.creations++;                                                                                              \
        return __real_##function(owner, desc, out);                                                                    \
    }

COUNT_CREATIONS(scree_heap_create, const ScreeHeapDesc *, ScreeHeap)
COUNT_CREATIONS(scree_buffer_create, const ScreeBufferDesc *, ScreeBuffer)
COUNT_CREATIONS(scree_texture_create, const ScreeTextureDesc *, ScreeTexture)
COUNT_CREATIONS(scree_timer_create, uint32_t, ScreeTimer)

#define COUNT_ALLOCATIONS(function, parameters, arguments)                                                             \
    void *__real_##function parameters;                                                                                \
    void *__wrap_##function parameters {                                                                               \
        return ++seen.allocations == seen.failing_allocation ? NULL : __real_##function arguments;                     \
    }

COUNT_ALLOCATIONS(malloc, (size_t size), (size))
COUNT_ALLOCATIONS(calloc, (size_t count, size_t size), (count, size))
COUNT_ALLOCATIONS(realloc, (void *old, size_t size), (old, size))

void fixture_open(ScreeDeviceDesc desc) {
    fixture_teardown(NULL);
    assert_ok(scree_device_create(&desc, &device));
    assert_ok(scree_graph_create(device, &graph));
    fixture_begin();
}

int fixture_setup(void **state) {
    fixture_open((ScreeDeviceDesc){.backend = SCREE_BACKEND_NULL});
    return 0;
}

int fixture_teardown(void **state) {
    seen.failing_allocation = 0;
    scree_graph_destroy(graph);
    scree_device_destroy(device);
    graph = NULL;
    device = NULL;
    return 0;
}

void fixture_begin(void) {
    memset(&seen, 0, sizeof seen);
    scree_graph_begin(graph);
}

ScreeResult fixture_run_timed(ScreeGraphPlan *plan, ScreeTiming timing, ScreeFence *fence) {
    TRY(scree_graph_compile(graph, plan));
    TRY(scree_frame_begin(device));
    ScreeResult result = scree_graph_execute(graph, timing, fence);
    ScreeResult ended = scree_frame_end(device);
    return result == SCREE_OK ? ended : result;
}

ScreeResult fixture_run(ScreeGraphPlan *plan) {
    return fixture_run_timed(plan, SCREE_TIMING_PASSES, NULL);
}

static ScreeResult note_pass(ScreeGraph *owner, ScreeCommands *commands, void *name) {
    assert_true(seen.passes + 1 < sizeof seen.order);
    seen.order[seen.passes++] = *(const char *)name;
    return SCREE_OK;
}

ScreePass add_pass(const char *name, bool keep) {
    return scree_graph_add_pass(
        graph, &(ScreePassDesc){.name = name, .record = note_pass, .user = (void *)name, .keep = keep});
}

ScreeResource add_buffer(const char *name, uint64_t size_bytes) {
    return scree_graph_buffer(graph, &(ScreeBufferDesc){.name = name, .size_bytes = size_bytes});
}

ScreeResource add_texture(const char *name, uint32_t mips) {
    return scree_graph_texture(graph, &(ScreeTextureDesc){.name = name, .width = 64, .height = 64, .mips = mips});
}
