/* Poses that were asked for and not yet worked out. They are evaluated together, on a job system if there is one. */
#include "scene/edit.h"

/* In nodes and instances. Less work than this takes less time than waking a thread. */
enum {
    MIN_PARALLEL_WORK = 2048,
    CHUNK_WORK = 768,
};

ScreeResult poses_reserve(ScreeScene *scene, size_t model_count) {
    PendingPoses *pending = &scene->pending_poses;
    TRY(ARRAY_RESERVE(pending->requests, model_count));
    TRY(ARRAY_RESERVE(pending->marks, model_count));
    while (pending->marks.count < model_count)
        pending->marks.items[pending->marks.count++] = (PoseMark){0};
    return SCREE_OK;
}

static PoseRequest *find_request(const PendingPoses *pending, uint32_t model) {
    uint32_t place = pending->marks.items[model].place;
    bool is_there = place < pending->requests.count && pending->requests.items[place].model == model;
    return is_there ? &pending->requests.items[place] : NULL;
}

void poses_request(ScreeScene *scene, uint32_t model, uint32_t animation, double seconds, const ScreeModelPose *desc) {
    PendingPoses *pending = &scene->pending_poses;
    const SceneModel *found = scene_model(scene, model);
    const Rig *rig = found->rig;
    PoseRequest *request = find_request(pending, model);
    if (!request) {
        pending->marks.items[model].place = (uint32_t)pending->requests.count;
        request = &pending->requests.items[pending->requests.count++];
    }
    uint32_t placed = desc && desc->transform ? (uint32_t)rig->description->instances.count : rig->posed_count;
    *request = (PoseRequest){.model = model,
                             .animation = animation,
                             .seconds = seconds,
                             .desc = desc,
                             .change_count = found->instances && !rig->has_side_effects ? placed : 0};
    pending->work += 1 + (uint64_t)rig->node_count + placed;
    pending->has_side_effects |= rig->has_side_effects;
}

bool poses_withdraw(ScreeScene *scene, uint32_t model, ScreeClip *clip) {
    PendingPoses *pending = &scene->pending_poses;
    PoseRequest *request = find_request(pending, model);
    if (!request)
        return false;
    *clip = (ScreeClip){.animation = request->animation, .seconds = request->seconds, .weight = 1};
    *request = pending->requests.items[--pending->requests.count];
    pending->marks.items[request->model].place = (uint32_t)(request - pending->requests.items);
    return true;
}

void poses_settle_model(ScreeScene *scene, uint32_t model) {
    ScreeClip clip;
    if (model != NO_INDEX && poses_withdraw(scene, model, &clip))
        models_change_pose(scene, model, &(PoseChange){.clips = &clip, .clip_count = 1});
}

typedef struct Settling {
    ScreeScene *scene;
    uint32_t chunk_size;
    uint64_t first_change;         /* in the instances' log */
    bool logs;                     /* false if the changes overflow the log */
    DBox bounds[JOBS_MAX_THREADS]; /* per lane */
} Settling;

/* As instances_move does, but for the parts of the scene that threads would share. A removed instance has its old slot
 * logged, which does no harm. */
static void place_instances(const Settling *settling, const PoseRequest *request, DBox *bounds) {
    ScreeScene *scene = settling->scene;
    const SceneModel *model = scene_model(scene, request->model);
    bool moves_all = request->desc && request->desc->transform;
    for (uint32_t i = 0; i < request->change_count; i++) {
        uint32_t index = moves_all ? i : model->rig->posed[i];
        ScreeInstance handle = model->instances[index];
        if (settling->logs)
            slots_fill_change(&scene->instances, settling->first_change + request->first_change + i, handle.slot);
        if (!slots_contain(&scene->instances, handle.slot, handle.generation))
            continue;
        SceneInstance *instance = scene_instance(scene, handle.slot);
        instance->transform = models_instance_transform(model, index);
        *bounds = dbox_union(*bounds, scene_instance_bounds(scene, instance));
    }
}

/* A crowd does not fit in the cache, so each model is fetched in three steps while those before it are posed. */
static void prefetch(const ScreeScene *scene, const PoseRequest *request, const PoseRequest *end) {
    const size_t LINE_BYTES = 64, MAX_BYTES = 2048;
    for (size_t at = 0; end - request > 2 && at < sizeof(SceneModel); at += LINE_BYTES)
        __builtin_prefetch((const char *)scene_model(scene, request[2].model) + at);
    if (end - request > 1) {
        const SceneModel *next = scene_model(scene, request[1].model);
        for (size_t at = 0, bytes = MIN(pose_bytes(next->rig), MAX_BYTES); at < bytes; at += LINE_BYTES)
            __builtin_prefetch((const char *)next->pose + at, 1);
        __builtin_prefetch(next->instances);
    }
    for (size_t at = 0; request->change_count && at < sizeof(SceneInstance); at += LINE_BYTES)
        __builtin_prefetch(
            (const char *)scene_instance(scene, scene_model(scene, request->model)->instances->slot) + at, 1);
}

static ScreeResult settle_chunk(void *user, uint32_t chunk, uint32_t lane) {
    Settling *settling = user;
    const PendingPoses *pending = &settling->scene->pending_poses;
    size_t first = (size_t)chunk * settling->chunk_size;
    const PoseRequest *end = pending->requests.items + MIN(first + settling->chunk_size, pending->requests.count);
    DBox bounds = dbox_empty();
    for (const PoseRequest *request = pending->requests.items + first; request < end; request++) {
        prefetch(settling->scene, request, end);
        SceneModel *model = scene_model(settling->scene, request->model);
        ScreeClip clip = {.animation = request->animation, .seconds = request->seconds, .weight = 1};
        PoseChange change =
            request->desc ? pose_change_from(request->desc) : (PoseChange){.clips = &clip, .clip_count = 1};
        pose_change(model->pose, model->rig, &change);
        if (request->desc && request->desc->transform)
            model->transform = *request->desc->transform;
        place_instances(settling, request, &bounds);
    }
    settling->bounds[lane] = dbox_union(settling->bounds[lane], bounds);
    return SCREE_OK;
}

void poses_settle(ScreeScene *scene, Jobs *jobs) {
    PendingPoses *pending = &scene->pending_poses;
    uint32_t count = (uint32_t)pending->requests.count;
    if (!count)
        return;
    uint64_t changes = 0;
    for (uint32_t i = 0; i < count; i++) {
        pending->requests.items[i].first_change = (uint32_t)changes;
        changes += pending->requests.items[i].change_count;
    }
    bool is_parallel = jobs && pending->work >= MIN_PARALLEL_WORK && !jobs_are_inherited(jobs);
    uint32_t lanes = is_parallel ? jobs_thread_count(jobs) : 1;
    Settling settling = {.scene = scene,
                         .chunk_size =
                             is_parallel ? (uint32_t)MAX(CHUNK_WORK * (uint64_t)count / pending->work, 1) : count};
    settling.logs = slots_open_changes(&scene->instances, changes, &settling.first_change);
    for (uint32_t lane = 0; lane < lanes; lane++)
        settling.bounds[lane] = dbox_empty();
    jobs_for(jobs, DIVIDE_UP(count, settling.chunk_size), settle_chunk, &settling); /* one chunk needs no `jobs` */
    for (uint32_t lane = 0; lane < lanes; lane++)
        scene->bounds = dbox_union(scene->bounds, settling.bounds[lane]);
    scene->bounds_are_loose |= changes > 0;
    for (uint32_t i = 0; pending->has_side_effects && i < count; i++) {
        const PoseRequest *request = &pending->requests.items[i];
        if (scene_model(scene, request->model)->rig->has_side_effects)
            models_place(scene, scene_model(scene, request->model), !request->desc || !request->desc->transform);
    }
    pending->requests.count = pending->work = 0;
    pending->has_side_effects = false;
}
