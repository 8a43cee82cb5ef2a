/* Random valid frames, and a model of what running their passes one by one would do.
 *
 * Each write fills its mips with a tag of its own, so each read knows the tag that it must find. */
#ifndef SCREE_TESTS_GRAPH_RANDOM_GRAPH_H
#define SCREE_TESTS_GRAPH_RANDOM_GRAPH_H

#include "fixture.h"

enum {
    MODEL_IMPORTED = 2,
    MODEL_LASTING = 4, /* the imported ones, then the persistent ones */
    MODEL_RESOURCES = 16,
    MODEL_PASSES = 24,
    MODEL_USES = 4,
    MODEL_MIPS = 4,
};

typedef struct ModelResource {
    char name[16];
    bool is_texture;
    uint32_t size; /* a buffer's 32-bit words, or the side of an R32_UINT texture */
    uint32_t mips;
    uint32_t tags[MODEL_MIPS]; /* 0: no contents */
    ScreeGraphImportDesc import;
    ScreeResource handle;
} ModelResource;

typedef struct ModelUse {
    const ModelResource *resource;
    ScreeAccess access;
    uint32_t first_mip, mip_count;
    uint32_t tags[MODEL_MIPS]; /* before the pass */
    uint32_t written_tag;      /* 0 for a read */
    uint32_t last_writer;      /* of the resource in this frame: its index + 1, or 0 */
} ModelUse;

typedef struct ModelPass {
    uint32_t index;
    bool keep, needed, recorded;
    ModelUse uses[MODEL_USES];
    uint32_t use_count;
} ModelPass;

typedef struct Model {
    Random random;
    bool simple_accesses; /* only those that need no graphics pipeline */
    uint32_t last_tag;
    ScreeAccess imported_states[MODEL_IMPORTED];
    uint32_t lasting_tags[MODEL_LASTING][MODEL_MIPS]; /* as of the last frame that ran */
    ModelResource resources[MODEL_RESOURCES];
    ModelPass passes[MODEL_PASSES];
    uint32_t pass_count;
} Model;

/* Creates the imported resources on the fixture's device. */
void model_start(Model *model, uint64_t seed, bool simple_accesses);

/* Begins the fixture's graph and declares a new frame in it. `record` gets a ModelPass. */
void model_declare(Model *model, ScreeResult (*record)(ScreeGraph *graph, ScreeCommands *commands, void *pass));

/* To be called when the frame has run. */
void model_commit(Model *model);

#endif
