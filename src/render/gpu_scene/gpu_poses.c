#include "render/gpu_scene/gpu_poses.h"

#include "render/gpu_scene/scatter.h"

enum {
    CHUNK_POSES = 128 /* fewer take less time than waking a thread */
};

/* ---- Finding room ---- */

static ScreeResult allocate_blocks(GpuPoses *poses, uint32_t count, Range *out) {
    TRY(ranges_reserve(&poses->blocks, 1));
    *out = ranges_allocate_below(&poses->blocks, count, POSE_MAX_BLOCKS);
    return out->count ? SCREE_OK : FAIL(SCREE_ERROR_LIMIT, "the scene's poses and morph targets take more than 2 GiB");
}

static void drop_shape(GpuPoses *poses, GpuShape *shape) {
    if (shape->blocks.count)
        ranges_release(&poses->blocks, shape->blocks);
    bind_shape_free(&shape->bind);
    *shape = (GpuShape){0};
}

static ScreeResult prepare_shape(GpuPoses *poses, const ScreeScene *scene, const SceneMesh *mesh, GpuShape *shape) {
    const SceneAsset *asset = scene_asset(scene, scene_model(scene, mesh->model)->asset_slot);
    TRY(bind_shape_create(asset->asset, asset->rig, mesh->shape, &shape->bind));
    poses->has_new_shapes = true;
    return shape->bind.blocks ? allocate_blocks(poses, shape->bind.blocks, &shape->blocks) : SCREE_OK;
}

static ScreeResult add_pose(GpuPoses *poses, const ScreeScene *scene, uint32_t slot) {
    const SceneInstance *instance = scene_instance(scene, slot);
    const SceneMesh *mesh = scene_mesh(scene, instance->mesh);
    if (!instance->deformation || !asset_mesh_repeats_plain(mesh->shape))
        return SCREE_OK;
    TRY(ARRAY_RESERVE(poses->poses, slot + 1));
    while (poses->poses.count <= slot)
        poses->poses.items[poses->poses.count++] = (GpuPose){0};
    TRY(ARRAY_RESERVE(poses->shapes, mesh->shape_slot + 1));
    while (poses->shapes.count <= mesh->shape_slot)
        poses->shapes.items[poses->shapes.count++] = (GpuShape){0};

    GpuShape *shape = &poses->shapes.items[mesh->shape_slot];
    GpuPose pose = {.generation = slots_generation(&scene->instances, slot), .shape = mesh->shape_slot};
    ScreeResult result = shape->user_count ? SCREE_OK : prepare_shape(poses, scene, mesh, shape);
    if (result == SCREE_OK)
        result = allocate_blocks(poses, pose_max_blocks(instance->deformation), &pose.blocks);
    if (result != SCREE_OK && !shape->user_count)
        drop_shape(poses, shape);
    TRY(result);
    shape->user_count++;
    poses->poses.items[slot] = pose;
    return SCREE_OK;
}

static void drop_pose(GpuPoses *poses, GpuPose *pose) {
    ranges_release(&poses->blocks, pose->blocks);
    if (--poses->shapes.items[pose->shape].user_count == 0)
        drop_shape(poses, &poses->shapes.items[pose->shape]);
    *pose = (GpuPose){0};
}

static bool has_pose(const GpuPoses *poses, uint32_t slot) {
    return slot < poses->poses.count && poses->poses.items[slot].blocks.count;
}

/* Drops old poses first, as a new one's shape may have taken the slot of theirs. */
ScreeResult gpu_poses_update(GpuPoses *poses, const ScreeScene *scene) {
    const Slots *slots = &scene->instances;
    Changes changes = slots_changes(slots, poses->instances_seen);
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        if (has_pose(poses, slot) && !slots_contain(slots, slot, poses->poses.items[slot].generation))
            drop_pose(poses, &poses->poses.items[slot]);
    }
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        if (!has_pose(poses, slot) && slots_is_live(slots, slot))
            TRY(add_pose(poses, scene, slot));
    }
    poses->instances_seen = slots->changes.end;
    return SCREE_OK;
}

uint32_t gpu_poses_word(const GpuPoses *poses, const ScreeScene *scene, uint32_t slot) {
    if (!has_pose(poses, slot))
        return 0;
    return (poses->first_block + poses->poses.items[slot].blocks.first) << POSE_BLOCK_SHIFT | POSE_EXISTS |
           (scene_instance(scene, slot)->deformation->is_mirrored ? POSE_MIRRORS : 0);
}

void gpu_poses_free(GpuPoses *poses) {
    for (size_t i = 0; i < poses->shapes.count; i++)
        bind_shape_free(&poses->shapes.items[i].bind);
    free(poses->shapes.items);
    free(poses->poses.items);
    free(poses->staged.items);
    ranges_free(&poses->blocks);
}

/* ---- Uploading ---- */

/* What one pass needs while it is recorded. */
typedef struct Upload {
    const GpuPoses *poses;
    const ScreeScene *scene;
    Jobs *jobs;
    ScreeResource buffer;
    Range staged; /* the item after these ends the last one's blocks */
    const BindShape *shape;
    uvec4 *rows;
    uint32_t *places;
} Upload;

static Upload *new_upload(PassBuilder *builder, const GpuPoses *poses, const ScreeScene *scene) {
    Upload *upload = scree_graph_allocate(builder->graph, sizeof *upload);
    if (upload) /* else the graph holds the error */
        *upload = (Upload){.poses = poses, .scene = scene, .jobs = builder->jobs};
    return upload;
}

static ScreeResult write_morph(void *user, uint32_t target, uint32_t lane) {
    (void)lane;
    const Upload *upload = user;
    bind_shape_write_morph(upload->shape, target, upload->rows);
    return SCREE_OK;
}

static bool needs_upload(const GpuShape *shape) {
    return shape->blocks.count && !shape->is_uploaded;
}

static ScreeResult record_shapes(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    Upload *upload = user;
    const GpuPoses *poses = upload->poses;
    for (size_t i = 0; i < poses->shapes.count; i++) {
        const GpuShape *shape = &poses->shapes.items[i];
        if (!needs_upload(shape))
            continue;
        ScreeStaging staging = scree_cmd_stage(commands, shape->blocks.count * sizeof(Instance));
        if (!staging.bytes)
            return SCREE_OK; /* the command list holds the error */
        upload->shape = &shape->bind;
        upload->rows = staging.bytes;
        bind_shape_write_boxes(upload->shape, upload->rows);
        TRY(jobs_for(upload->jobs, shape->bind.mesh->plain.morph_count, write_morph, upload));
        scree_cmd_copy_buffer(commands, scree_pass_buffer(graph, upload->buffer),
                              (poses->first_block + shape->blocks.first) * sizeof(Instance), staging.buffer,
                              staging.offset_bytes, staging.size_bytes);
    }
    return SCREE_OK;
}

static ScreeResource add_shape_pass(GpuPoses *poses, PassBuilder *builder, ScreeResource buffer) {
    bool is_needed = false;
    for (size_t i = 0; poses->has_new_shapes && i < poses->shapes.count; i++)
        is_needed |= needs_upload(&poses->shapes.items[i]);
    Upload *upload = is_needed ? new_upload(builder, poses, NULL) : NULL;
    if (!upload)
        return buffer;
    ScreePassDesc desc = {
        .name = "upload shapes", .section = builder->section, .record = record_shapes, .user = upload};
    upload->buffer =
        scree_pass_write(builder->graph, scree_graph_add_pass(builder->graph, &desc), buffer, SCREE_ACCESS_COPY_WRITE);
    return upload->buffer;
}

static ScreeResult write_poses(void *user, uint32_t chunk, uint32_t lane) {
    (void)lane;
    const Upload upload = *(const Upload *)user;
    const GpuPoses *poses = upload.poses;
    const StagedPose *staged = poses->staged.items + upload.staged.first;
    uint32_t begin = chunk * CHUNK_POSES, end = MIN(begin + CHUNK_POSES, upload.staged.count);
    for (uint32_t i = begin; i < end; i++) {
        const GpuShape *shape = &poses->shapes.items[poses->poses.items[staged[i].slot].shape];
        pose_write(&shape->bind, scene_instance(upload.scene, staged[i].slot)->deformation,
                   (poses->first_block + shape->blocks.first) * BLOCK_ROWS,
                   upload.rows + (size_t)(staged[i].first_block - staged->first_block) * BLOCK_ROWS);
    }
    uint32_t *place = upload.places + (staged[begin].first_block - staged->first_block);
    for (uint32_t i = begin; i < end; i++) {
        uint32_t first = poses->first_block + poses->poses.items[staged[i].slot].blocks.first;
        for (uint32_t block = 0; block < staged[i + 1].first_block - staged[i].first_block; block++)
            *place++ = first + block;
    }
    return SCREE_OK;
}

static ScreeResult fill_poses(void *user, void *blocks, uint32_t *places) {
    Upload *upload = user;
    upload->rows = blocks;
    upload->places = places;
    return jobs_for(upload->jobs, DIVIDE_UP(upload->staged.count, CHUNK_POSES), write_poses, upload);
}

/* Lists each changed pose once, and then an item that ends the last. */
static ScreeResult list_poses(GpuPoses *poses, const ScreeScene *scene, Changes changes) {
    TRY(ARRAY_RESERVE(poses->staged, MIN(changes.count, poses->poses.count) + 1));
    poses->staged.count = 0;
    poses->upload_count++;
    uint32_t block = 0;
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        if (!has_pose(poses, slot) || poses->poses.items[slot].listed_in == poses->upload_count)
            continue;
        GpuPose *pose = &poses->poses.items[slot];
        const GpuShape *shape = &poses->shapes.items[pose->shape];
        pose->listed_in = poses->upload_count;
        poses->staged.items[poses->staged.count++] = (StagedPose){slot, block};
        /* Without morph targets a pose has one size, which saves reading the scene. */
        block += shape->bind.mesh->plain.morph_count
                     ? pose_blocks(&shape->bind, scene_instance(scene, slot)->deformation)
                     : pose->blocks.count;
    }
    poses->staged.items[poses->staged.count] = (StagedPose){NO_INDEX, block};
    return SCREE_OK;
}

ScreeResource gpu_poses_sync(GpuPoses *poses, const ScreeScene *scene, PassBuilder *builder, ScreeResource buffer,
                             Changes changes, bool is_blank) {
    if (!gpu_poses_exist(poses) || !pass_check(builder, list_poses(poses, scene, changes)))
        return buffer;
    poses->has_new_shapes |= is_blank;
    for (size_t i = 0; is_blank && i < poses->shapes.count; i++)
        poses->shapes.items[i].is_uploaded = false;
    buffer = add_shape_pass(poses, builder, buffer);

    const StagedPose *staged = poses->staged.items;
    for (uint32_t first = 0, end = 1; first < poses->staged.count; first = end++) {
        while (end < poses->staged.count &&
               staged[end + 1].first_block - staged[first].first_block <= SCATTER_MAX_BLOCKS)
            end++;
        Upload *upload = new_upload(builder, poses, scene);
        if (!upload)
            break;
        upload->staged = (Range){first, end - first};
        buffer = scatter_add_pass(builder, "upload poses", buffer, staged[end].first_block - staged[first].first_block,
                                  fill_poses, upload);
    }
    return buffer;
}

void gpu_poses_submitted(GpuPoses *poses) {
    for (size_t i = 0; poses->has_new_shapes && i < poses->shapes.count; i++)
        poses->shapes.items[i].is_uploaded = poses->shapes.items[i].user_count > 0;
    poses->has_new_shapes = false;
}
