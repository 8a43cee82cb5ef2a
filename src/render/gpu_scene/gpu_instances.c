#include "render/gpu_scene/gpu_instances.h"

#include "render/gpu_scene/scatter.h"

#include <string.h>

enum {
    CHUNK_INSTANCES = 1024 /* fewer take less time than waking a thread */
};

GpuInstances gpu_instances_init(void) {
    return (GpuInstances){.buffer = {.name = "instances", .usage = SCREE_BUFFER_STORAGE}};
}

void gpu_instances_free(GpuInstances *instances, ScreeDevice *device) {
    gpu_buffer_free(&instances->buffer, device);
    gpu_poses_free(&instances->poses);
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
    bool has_bounds =
        !instance->deformation || instance->deformation->bounds.min.x <= instance->deformation->bounds.max.x;
    if (!mesh->shape->level_count || mesh->path.needs_leaves || !has_bounds)
        return mirrored | NO_MESH;
    return mirrored | mesh->path.cluster_flags << INSTANCE_FLAGS_SHIFT |
           (mesh->path.skips_baked_levels ? INSTANCE_UNBAKED : 0) |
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

static float with_low_bits(float value, uint32_t mask, uint32_t bits) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    word = (word & ~mask) | (bits & mask);
    memcpy(&value, &word, sizeof value);
    return value;
}

/* `to` is staging memory, which is slow to read. */
static void convert_instance(const ScreeScene *scene, const GpuPoses *poses, uint32_t slot, Instance *to) {
    if (!slots_is_live(&scene->instances, slot)) {
        *to = (Instance){.mesh = NO_MESH};
        return;
    }
    const SceneInstance *from = scene_instance(scene, slot);
    const SceneMesh *mesh = scene_mesh(scene, from->mesh);
    MeshGrid grid = from->deformation ? posed_grid(mesh->shape, from->deformation) : mesh_grid(mesh->shape);
    const ScreeTransform *transform = &from->transform;
    ScreeTransform of_joined;
    if (mesh->shape->member) {
        of_joined = transform_multiply(transform, &mesh->shape->member->from_joined);
        transform = &of_joined;
    }
    uint32_t pose = from->deformation ? gpu_poses_word(poses, scene, slot) : 0;
    uint32_t mask = pose ? (1U << POSE_WORD_BITS) - 1 : 0;
    to->low_x = with_low_bits(convert_row(transform->rows[0], grid, to->rows[0]), mask | POSE_EXISTS, pose);
    to->low_y = with_low_bits(convert_row(transform->rows[1], grid, to->rows[1]), mask, pose >> POSE_WORD_BITS);
    to->low_z = with_low_bits(convert_row(transform->rows[2], grid, to->rows[2]), mask, pose >> 2 * POSE_WORD_BITS);
    to->mesh = mesh_word(scene, slot, mesh);
}

typedef struct Conversion {
    const ScreeScene *scene;
    const GpuPoses *poses;
    Changes changes;
    Instance *staged;
    uint32_t *slots; /* NULL when all instances are uploaded in order */
} Conversion;

static ScreeResult convert_chunk(void *user, uint32_t chunk, uint32_t lane) {
    (void)lane;
    const Conversion work = *(const Conversion *)user;
    for (uint32_t i = chunk * CHUNK_INSTANCES, end = MIN(i + CHUNK_INSTANCES, work.changes.count); i < end; i++) {
        uint32_t slot = changes_slot(&work.changes, i);
        convert_instance(work.scene, work.poses, slot, &work.staged[i]);
        if (work.slots)
            work.slots[i] = slot;
    }
    return SCREE_OK;
}

static ScreeResult convert(const GpuInstances *instances, Changes changes, Instance *staged, uint32_t *slots) {
    Conversion work = {instances->scene, &instances->poses, changes, staged, slots};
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
static ScreeResult fill_changes(void *user, void *blocks, uint32_t *places) {
    const GpuInstances *instances = user;
    return convert(instances, instances->changes, blocks, places);
}

static ScreeResource add_instance_pass(GpuInstances *instances, PassBuilder *builder, ScreeResource buffer) {
    uint32_t changed = instances->changes.count;
    if (!instances->is_blank && changed <= MIN(instances->scene->instances.count / 2, (uint32_t)SCATTER_MAX_BLOCKS))
        return changed ? scatter_add_pass(builder, "upload instances", buffer, changed, fill_changes, instances)
                       : buffer;
    ScreePassDesc desc = {
        .name = "upload instances", .section = builder->section, .record = record_all, .user = instances};
    instances->resource = buffer;
    return scree_pass_write(builder->graph, scree_graph_add_pass(builder->graph, &desc), buffer,
                            SCREE_ACCESS_COPY_WRITE);
}

/* The poses start some way after the instances, so that they seldom have to move. */
static ScreeResult reserve(GpuInstances *instances, ScreeDevice *device, uint32_t count) {
    GpuPoses *poses = &instances->poses;
    uint64_t blocks = count;
    if (gpu_poses_exist(poses)) {
        instances->is_blank |= count > poses->first_block;
        poses->first_block = count > poses->first_block ? count + count / 4 : poses->first_block;
        blocks = (uint64_t)poses->first_block + poses->blocks.end;
        if (blocks > POSE_MAX_BLOCKS)
            return FAIL(SCREE_ERROR_LIMIT, "the scene's instances, poses and morph targets take more than 2 GiB");
    }
    TRY(gpu_buffer_reserve(&instances->buffer, device, blocks * sizeof(Instance)));
    instances->is_blank |= instances->buffer.state == SCREE_ACCESS_NONE;
    return SCREE_OK;
}

ScreeResource gpu_instances_sync(GpuInstances *instances, const ScreeScene *scene, PassBuilder *builder) {
    const Slots *slots = &scene->instances;
    if (!pass_check(builder, reserve(instances, builder->device, slots->count)))
        return (ScreeResource){0};
    instances->scene = scene;
    instances->jobs = builder->jobs;
    instances->changes = instances->is_blank ? slots_all(slots) : slots_changes(slots, instances->changes_submitted);
    ScreeResource buffer = add_instance_pass(instances, builder, gpu_buffer_import(&instances->buffer, builder->graph));
    return gpu_poses_sync(&instances->poses, scene, builder, buffer, instances->changes, instances->is_blank);
}

void gpu_instances_submitted(GpuInstances *instances) {
    instances->changes_submitted = instances->scene->instances.changes.end;
    instances->is_blank = false;
    gpu_poses_submitted(&instances->poses);
}
