/* The null back end, with calls that fail as faults.h decides. Link with --wrap=null_backend. */
#include "faults.h"

#include "rhi/backend.h"

extern const Backend __real_null_backend;
Backend __wrap_null_backend;

static const Backend *const real = &__real_null_backend;

static ScreeResult decide(const char *call, CallKind kind) {
    Fault fault = faults_decide(call, kind);
    if (fault == FAULT_NONE)
        return SCREE_OK;
    return FAIL(fault == FAULT_LOSS ? SCREE_ERROR_DEVICE_LOST : SCREE_ERROR_MEMORY, "%s was made to fail", call);
}

/* Each has its table, its name, its kind, its parameters and its arguments. */
/* clang-format off */
#define CREATION(X, table, name, Type) X(table, name, CALL_CREATES, (Gpu *a, Type *b), (a, b))
#define FAULTY_CALLS(X) \
    CREATION(X, resources, create_heap, Heap) CREATION(X, resources, create_buffer, Buffer) \
    CREATION(X, resources, create_texture, Texture) CREATION(X, resources, create_view, View) \
    CREATION(X, resources, create_sampler, Sampler) CREATION(X, resources, create_timer, Timer) \
    CREATION(X, sets, create_layout, SetLayout) CREATION(X, commands, create, Recorder *) \
    X(resources, read_timer, CALL_WAITS, (Gpu *a, const Timer *b, uint32_t c, double *d), (a, b, c, d)) \
    X(pipelines, create_compute, CALL_CREATES, (Gpu *a, Pipeline *b, const ScreeComputePipelineDesc *c), (a, b, c)) \
    X(pipelines, create_graphics, CALL_CREATES, (Gpu *a, Pipeline *b, const ScreeGraphicsPipelineDesc *c), (a, b, c)) \
    X(sets, create, CALL_CREATES, (Gpu *a, Set *b, const BoundResource *c), (a, b, c)) \
    X(sets, create_transient, CALL_CREATES, (Recorder *a, const SetLayout *b, const BoundResource *c, void **d), \
      (a, b, c, d)) \
    X(sets, create_table, CALL_CREATES, (Gpu *a, SetLayout *b, void **c), (a, b, c)) \
    X(commands, begin, CALL_CREATES, (Recorder *a), (a)) \
    X(commands, end, CALL_CREATES, (Recorder *a), (a)) \
    X(swapchains, create, CALL_CREATES, (Gpu *a, const ScreeWindow *b, ScreeFormat *c, Surface **d), (a, b, c, d)) \
    X(swapchains, configure, CALL_CREATES, (Surface *a, const ScreeSwapchainMode *b), (a, b)) \
    X(swapchains, acquire, CALL_QUEUES, (Surface *a, Texture *b, Acquired *c), (a, b, c)) \
    X(swapchains, present, CALL_QUEUES, (Surface *a), (a))
/* clang-format on */

#define DEFINE(table, name, kind, parameters, arguments)                                                               \
    static ScreeResult table##_##name parameters {                                                                     \
        TRY(decide(#table "." #name, kind));                                                                           \
        return real->table->name arguments;                                                                            \
    }
FAULTY_CALLS(DEFINE)

static ScreeResult open_gpu(const GpuDesc *desc, ScreeDeviceInfo *info, Gpu **out) {
    faults_new_device();
    return real->open(desc, info, out);
}

static ScreeResult submit(Gpu *gpu, Recorder *const *recorders, uint32_t count, uint64_t fence) {
    TRY(decide("submit", CALL_QUEUES));
    return real->submit(gpu, recorders, count, fence);
}

static ScreeResult last_done(Gpu *gpu, uint64_t *fence) {
    TRY(decide("last_done", CALL_WAITS));
    return real->last_done(gpu, fence);
}

static ScreeResult wait_for(Gpu *gpu, uint64_t fence) {
    TRY(decide("wait", CALL_WAITS));
    return real->wait(gpu, fence);
}

__attribute__((constructor)) static void wrap(void) {
    static ResourceCalls resources;
    static PipelineCalls pipelines;
    static SetCalls sets;
    static CommandCalls commands;
    static SwapchainCalls swapchains;
    resources = *real->resources, pipelines = *real->pipelines, sets = *real->sets;
    commands = *real->commands, swapchains = *real->swapchains;
#define REPLACE(table, name, ...) table.name = table##_##name;
    FAULTY_CALLS(REPLACE)
    Backend *backend = &__wrap_null_backend;
    *backend = *real;
    backend->open = open_gpu, backend->submit = submit, backend->last_done = last_done, backend->wait = wait_for;
    backend->resources = &resources, backend->pipelines = &pipelines, backend->sets = &sets;
    backend->commands = &commands, backend->swapchains = &swapchains;
}
