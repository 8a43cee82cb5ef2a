#include "render/gpu_scene/gpu_instances.h"

#include "render/core/layout.h"

#include "scatter_instances_comp.shader.h"

enum {
    MAX_SCATTERED = 1 << 20, /* within any device's limits on a binding and on a dispatch */
    CHUNK_INSTANCES = 1024,  /* fewer take less time than waking a thread */
};

static const Program SCATTER = {"scatter instances", .compute = &scatter_instances_comp};

GpuInstances gpu_instances_init(void) {
    return (GpuInstances){.buffer = {.name = "instances", .usage = SCREE_BUFFER_STORAGE}};
}

void gpu_instances_free(GpuInstances *instances, ScreeDevice *device) {
    gpu_buffer_free(&instances->buffer, device);
}

/* For an instance of a joined mesh's member: the mesh to draw, with INSTANCE_PARTIAL if only some members are drawn. */
static uint32_t member_word(const ScreeScene *scene, uint32_t slot, const SceneMesh *mesh) {
    if (!mesh->attached.generation || mesh->attached.slot != slot)
        return INSTANCE_PARTIAL | scene_instance(scene, slot)->mesh;
    const SceneModel *model = scene_model(scene, mesh->model);
    const SceneJoin *join = scene_join(scene, mesh);
    if (mesh->shape->member != &model->asset->members.items[join->members.first + join->leader])
        return NO_MESH;
    return (join->attached_count < join->members.count ? INSTANCE_PARTIAL : 0) |
           (model->meshes.first + mesh->shape->member->joined);
}

static uint32_t mesh_word(const ScreeScene *scene, uint32_t slot, const SceneMesh *mesh) {
    const SceneInstance *instance = scene_instance(scene, slot);
    uint32_t mirrored = instance_is_mirrored(instance, mesh->shape) ? INSTANCE_MIRRORED : 0;
    if (!mesh->shape->level_count || mesh->path.needs_leaves || asset_mesh_repeats_plain(mesh->shape))
        return mirrored | NO_MESH;
    return mirrored | mesh->path.cluster_flags << INSTANCE_FLAGS_SHIFT |
           (mesh->shape->member ? member_word(scene, slot, mesh) : instance->mesh);
}

uint32_t gpu_instance_mesh(const ScreeScene *scene, uint32_t slot) {
    if (!slots_is_live(&scene->instances, slot))
        return NO_MESH;
    return mesh_word(scene, slot, scene_mesh(scene, scene_instance(scene, slot)->mesh)) & INSTANCE_MESH_MASK;
}

/* Returns the translation's low part. */
static float convert_row(const double from[4], MeshGrid grid, vec4 to) {
    double translation = dvec3_dot(dvec3_load(from), grid.origin) + from[3];
    float high = (float)translation;
    for (int column = 0; column < 3; column++)
        to[column] = (float)(from[column] * grid.step);
    to[3] = high;
    return (float)(translation - high);
}

/* `to` is staging memory, which is slow to read. */
static void convert_instance(const ScreeScene *scene, uint32_t slot, Instance *to) {
    if (!slots_is_live(&scene->instances, slot)) {
        *to = (Instance){.mesh = NO_MESH};
        return;
    }
    const SceneInstance *from = scene_instance(scene, slot);
    const SceneMesh *mesh = scene_mesh(scene, from->mesh);
    MeshGrid grid = mesh_grid(mesh->shape);
    if (from->deformation)
        grid.origin = dvec3_add(grid.origin, from->deformation->drift);
    const ScreeTransform *transform = &from->transform;
    ScreeTransform of_joined;
    if (mesh->shape->member) {
        of_joined = transform_multiply(transform, &mesh->shape->member->from_joined);
        transform = &of_joined;
    }
    to->low_x = convert_row(transform->rows[0], grid, to->rows[0]);
    to->low_y = convert_row(transform->rows[1], grid, to->rows[1]);
    to->low_z = convert_row(transform->rows[2], grid, to->rows[2]);
    to->mesh = mesh_word(scene, slot, mesh);
}

typedef struct Conversion {
    const ScreeScene *scene;
    Changes changes;
    Instance *staged;
    uint32_t *slots; /* NULL when all instances are uploaded in order */
} Conversion;

static ScreeResult convert_chunk(void *user, uint32_t chunk, uint32_t lane) {
    (void)lane;
    const Conversion work = *(const Conversion *)user;
    for (uint32_t i = chunk * CHUNK_INSTANCES, end = MIN(i + CHUNK_INSTANCES, work.changes.count); i < end; i++) {
        uint32_t slot = changes_slot(&work.changes, i);
        convert_instance(work.scene, slot, &work.staged[i]);
        if (work.slots)
            work.slots[i] = slot;
    }
    return SCREE_OK;
}

static ScreeResult convert(const GpuInstances *instances, Changes changes, Instance *staged, uint32_t *slots) {
    Conversion work = {instances->scene, changes, staged, slots};
    return jobs_for(instances->jobs, DIVIDE_UP(changes.count, CHUNK_INSTANCES), convert_chunk, &work);
}

static ScreeResult record_all(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const GpuInstances *instances = user;
    Changes all = slots_all(&instances->scene->instances);
    ScreeStaging staging = scree_cmd_stage(commands, MAX(all.count, 1) * sizeof(Instance));
    if (!staging.bytes)
        return SCREE_OK; /* the command list holds the error */
    scree_cmd_copy_buffer(commands, scree_pass_buffer(graph, instances->resource), 0, staging.buffer,
                          staging.offset_bytes, MAX(all.count, 1) * sizeof(Instance));
    return convert(instances, all, staging.bytes, NULL);
}

/* A slot that changed twice is written twice, with the same bytes. */
static ScreeResult record_changes(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const GpuInstances *instances = user;
    uint32_t count = instances->changes.count;
    ScreeStaging staging = scree_cmd_stage(commands, count * sizeof(Instance) + ALIGN_UP(count, 4) * sizeof(uint32_t));
    if (!staging.bytes)
        return SCREE_OK;
    Instance *staged = staging.bytes;
    TRY(convert(instances, instances->changes, staged, (uint32_t *)(staged + count)));
    ScreeBinding bindings[] = {
        {BIND_INPUT, .buffer = staging.buffer, .offset_bytes = staging.offset_bytes, .size_bytes = staging.size_bytes},
        {BIND_INSTANCES, .buffer = scree_pass_buffer(graph, instances->resource)},
    };
    scree_cmd_set_pipeline(commands, instances->scatter);
    scree_cmd_bind(commands, 0, bindings, COUNT_OF(bindings));
    scree_cmd_push(commands, &count, sizeof count);
    scree_cmd_dispatch(commands, DIVIDE_UP(4 * count, LINEAR_GROUP), 1, 1);
    return SCREE_OK;
}

void gpu_instances_request_pipelines(PipelineRequests *requests) {
    pipelines_request(requests, (PipelineKey){.program = &SCATTER});
}

ScreeResource gpu_instances_sync(GpuInstances *instances, const ScreeScene *scene, PassBuilder *builder) {
    if (!pass_check(builder,
                    gpu_buffer_reserve(&instances->buffer, builder->device, scene->instances.count * sizeof(Instance))))
        return (ScreeResource){0};
    instances->scene = scene;
    instances->jobs = builder->jobs;
    instances->changes = slots_changes(&scene->instances, instances->changes_submitted);
    instances->resource = gpu_buffer_import(&instances->buffer, builder->graph);

    uint32_t changed = instances->changes.count;
    bool all = instances->buffer.state == SCREE_ACCESS_NONE ||
               changed > MIN(scene->instances.count / 2, (uint32_t)MAX_SCATTERED);
    if (!all && changed)
        pass_check(builder, pipelines_get(builder->pipelines, (PipelineKey){.program = &SCATTER}, &instances->scatter));
    if (!all && !changed)
        return instances->resource;
    ScreePassDesc desc = {.name = "upload instances",
                          .section = builder->section,
                          .record = all ? record_all : record_changes,
                          .user = instances};
    ScreePass pass = scree_graph_add_pass(builder->graph, &desc);
    return scree_pass_write(builder->graph, pass, instances->resource,
                            all ? SCREE_ACCESS_COPY_WRITE : SCREE_ACCESS_COMPUTE_WRITE);
}

void gpu_instances_submitted(GpuInstances *instances) {
    instances->changes_submitted = instances->scene->instances.changes.end;
}
