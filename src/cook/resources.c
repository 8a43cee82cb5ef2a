#include "cook/resources.h"

#include "cook/deformation/poses.h"

/* Estimates. The share of the limit that is not working memory covers their error. */
enum {
    THREAD_BYTES = 12 << 20, /* a piece or a region, and all that is made from it */
    TRIANGLES_PER_TABLE_BYTE = 3,
    BODY_BYTES = 4 << 10,
    PLAIN_TRIANGLE_BYTES = 160,
    CACHE_SHARE = 4, /* what the caches of texels and of probed pieces take from the threads */
};

/* Loops nest, so only the number of threads can bound how many pieces are in memory. */
ScreeResult resources_limit_threads(Cook *cook, CookResources *resources) {
    const Workspace *workspace = cook->workspace;
    uint64_t shared =
        workspace->working_bytes / CACHE_SHARE + (workspace->limit_bytes ? resources->needed_bytes - THREAD_BYTES : 0);
    uint32_t threads = workspace_lanes(workspace, shared, THREAD_BYTES);
    if (threads >= jobs_thread_count(cook->jobs))
        return SCREE_OK;
    jobs_destroy(resources->own_jobs);
    TRY(jobs_create(threads, &resources->own_jobs));
    cook->jobs = resources->own_jobs;
    return SCREE_OK;
}

ScreeResult resources_plan(Cook *cook, const Source *source, CookResources *out) {
    /* More than its share: a miss is costly, and threads that probe leave most of theirs unused. */
    out->probe_cache_bytes = cook->workspace->working_bytes / 8 * 5;
    out->texel_cache_bytes = cook->workspace->working_bytes / 8;
    out->needed_bytes = THREAD_BYTES;
    for (size_t i = 0; i < source->meshes.count; i++) {
        uint32_t count = source->meshes.items[i].triangle_count;
        out->needed_bytes += BODY_BYTES + count / TRIANGLES_PER_TABLE_BYTE;
        cook->work_expected += (uint64_t)WORK_PER_SOURCE_TRIANGLE * count;
    }
    return workspace_require(cook->workspace, out->needed_bytes, "a model with this many triangles and meshes");
}

static uint64_t deformation_bytes(const PlainMesh *mesh) {
    uint64_t vertex_bytes = mesh->joints || mesh->morph_count ? DEFORMED_VERTEX_BYTES : 0;
    for (uint32_t i = 0; i < mesh->morph_count; i++)
        vertex_bytes += sizeof(Vec3) *
                        (size_t)(!!mesh->morphs[i].positions + !!mesh->morphs[i].normals + !!mesh->morphs[i].tangents);
    return vertex_bytes * mesh->vertex_count + (uint64_t)POSED_JOINT_BYTES * plain_mesh_joint_count(mesh) +
           (uint64_t)POSED_TARGET_BYTES * mesh->morph_count;
}

ScreeResult resources_add_plain_parts(Cook *cook, const ScreeAsset *asset, CookResources *resources) {
    uint64_t count = 0;
    for (size_t mesh = 0; mesh < asset->meshes.count; mesh++) {
        count += asset->meshes.items[mesh].plain.triangle_count;
        resources->needed_bytes += deformation_bytes(&asset->meshes.items[mesh].plain);
    }
    resources->needed_bytes += count * PLAIN_TRIANGLE_BYTES;
    TRY(workspace_require(cook->workspace, resources->needed_bytes,
                          "a model with this many skinned or morphed triangles"));
    return resources_limit_threads(cook, resources);
}
