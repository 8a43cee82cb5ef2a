#include "import/source.h"

#include "import/reader.h"

#include <stdio.h>
#include <string.h>

/* Without a workspace everything ends up in memory, so this bounds only what reading takes beside. */
#define DEFAULT_WORKING_BYTES ((uint64_t)512 << 20)

enum {
    PROGRESS_INTERVAL_BYTES = 4 << 20
};

typedef struct Reader {
    const char *extension;
    ScreeResult (*read)(const ReadRequest *request, Source *source, Defects *defects);
} Reader;

static const Reader readers[] = {
    {".glb", gltf_read}, {".gltf", gltf_read}, {".obj", obj_read}, {".ply", ply_read}, {".stl", stl_read},
};

bool source_has_reader(const char *path) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (path_has_extension(path, readers[i].extension))
            return true;
    return false;
}

static ScreeResult find_reader(const char *path, const Reader **out) {
    char known[64] = "";
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        *out = &readers[i];
        if (path_has_extension(path, readers[i].extension))
            return SCREE_OK;
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", readers[i].extension);
    }
    return FAIL(SCREE_ERROR_UNSUPPORTED, "unknown kind of file; models are read from %s", known);
}

ScreeResult reader_advance(const ReadRequest *request, uint64_t bytes) {
    ReadProgress *state = request->progress;
    if (!state->progress.report)
        return SCREE_OK;
    uint64_t before = atomic_fetch_add(&state->bytes, bytes);
    if (before % PROGRESS_INTERVAL_BYTES + bytes < PROGRESS_INTERVAL_BYTES ||
        atomic_exchange(&state->is_reporting, true))
        return SCREE_OK;
    if (!state->progress.report(state->progress.user, 0))
        return FAIL(SCREE_ERROR_CANCELLED, "cooking was cancelled");
    state->is_reporting = false;
    return SCREE_OK;
}

static ScreeResult read_file(ReadRequest *request, Source *source) {
    const Reader *reader = NULL;
    Defects defects = {0};
    TRY(file_reader_open_from(request->provider, request->path, &request->file));
    TRY(find_reader(request->path, &reader));
    if (!file_reader_size(request->file))
        return FAIL(SCREE_ERROR_FORMAT, "the file is empty");
    TRY(reader->read(request, source, &defects));
    TRY(part_tree_link(&source->description.names));
    return cleanup_source(source, &defects, request->logger);
}

/* Leaves the source without chunks or a workspace. */
static ScreeResult load_all_meshes(Source *source) {
    for (size_t i = 0; i < source->meshes.count; i++) {
        TRY(source_load_mesh(source, i));
        chunks_free(source->workspace->scratch, &source->chunks.items[i]);
        PlainMesh *mesh = &source->meshes.items[i];
        if (mesh->triangle_count == mesh->source_triangle_count) {
            free(mesh->face_ids);
            mesh->face_ids = NULL;
        }
    }
    free(source->chunks.items);
    memset(&source->chunks, 0, sizeof source->chunks);
    source->workspace = NULL;
    return SCREE_OK;
}

static ScreeResult read_into_memory(ReadRequest *request, const ScreeCookDesc *desc, Source *source) {
    request->workspace->working_bytes = DEFAULT_WORKING_BYTES;
    TRY(jobs_share_or_create(desc->jobs, desc->threads, &request->workspace->jobs));
    TRY(spill_create("", UINT64_MAX, &request->workspace->scratch));
    TRY(read_file(request, source));
    return load_all_meshes(source);
}

ScreeResult source_read_watched(const char *path, const ScreeCookDesc *desc, const SourceWatcher *watcher,
                                Workspace *workspace, Source *out) {
    Workspace own = {0};
    *out = (Source){.workspace = workspace ? workspace : &own};
    ReadRequest request = {.path = path,
                           .root = desc->root,
                           .workspace = out->workspace,
                           .progress = &(ReadProgress){.progress = desc->progress},
                           .logger = &desc->logger,
                           .files = desc->files,
                           .provider = desc->provider,
                           .watcher = watcher};
    ScreeResult result = workspace ? read_file(&request, out) : read_into_memory(&request, desc, out);
    file_reader_close(request.file);
    if (result != SCREE_OK)
        source_free(out);
    workspace_free(&own);
    return result;
}

ScreeResult source_read(const char *path, const ScreeLogger *logger, Source *out) {
    ScreeCookDesc desc = {.threads = 1, .logger = {log_with_path, &(PathLogger){path, logger}}};
    ScreeResult result = source_read_watched(path, &desc, NULL, NULL, out);
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}

ScreeResult source_add_lone_mesh(Source *source) {
    AssetInstance instance = {
        .transform = scree_transform_compose(NULL, NULL, NULL), .node = NO_INDEX, .skin = NO_INDEX};
    TRY(ARRAY_PUSH(source->description.instances, instance));
    return ARRAY_PUSH(source->meshes, (PlainMesh){0});
}

/* NULL for NULL. A failure is left in `result`. */
static void *duplicate(const void *items, size_t count, size_t item_bytes, ScreeResult *result) {
    if (!items)
        return NULL;
    void *copy = memory_allocate(count, item_bytes);
    if (copy)
        return memcpy(copy, items, count * item_bytes);
    *result = SCREE_ERROR_MEMORY;
    return NULL;
}

static ScreeResult copy_mesh(const ScreeMeshDesc *desc, PlainMesh *mesh) {
    size_t corner_count = (size_t)desc->triangle_count * 3;
    uint32_t count = mesh->vertex_count = desc->vertex_count;
    mesh->triangle_count = desc->triangle_count;
    TRY(ALLOCATE(mesh->indices, corner_count));
    for (size_t i = 0; i < corner_count; i++)
        mesh->indices[i] = desc->indices ? desc->indices[i] : (uint32_t)i;
    TRY(ALLOCATE(mesh->parts, 1));
    mesh->parts[mesh->part_count++].triangle_count = desc->triangle_count;

    ScreeResult result = SCREE_OK;
    mesh->positions = duplicate(desc->positions, count, sizeof *mesh->positions, &result);
    mesh->normals = duplicate(desc->normals, count, sizeof *mesh->normals, &result);
    mesh->tangents = duplicate(desc->tangents, count, sizeof *mesh->tangents, &result);
    mesh->colors = duplicate(desc->colors, count, sizeof *mesh->colors, &result);
    for (size_t set = 0; set < COUNT_OF(mesh->uvs); set++)
        mesh->uvs[set] = duplicate(desc->uvs[set], count, sizeof *mesh->uvs[set], &result);
    return result;
}

static ScreeResult fill_from_mesh(const ScreeMeshDesc *desc, const ScreeMaterialDesc *factors,
                                  const ScreeLogger *logger, Source *source) {
    if (!desc || !desc->positions)
        return FAIL(SCREE_ERROR_ARGUMENT, "the mesh has no positions");
    AssetMaterial material = asset_material_default();
    if (factors)
        material.factors = *factors;
    else if (desc->colors)
        material_whiten(&material);
    TRY(ARRAY_PUSH(source->description.materials, material));
    TRY(source_add_lone_mesh(source));
    TRY(copy_mesh(desc, source->meshes.items));
    return cleanup_source(source, &(Defects){0}, logger);
}

ScreeResult source_from_mesh(const ScreeMeshDesc *mesh, const ScreeMaterialDesc *material, const ScreeLogger *logger,
                             Source *out) {
    *out = (Source){0};
    ScreeResult result = fill_from_mesh(mesh, material, logger, out);
    if (result != SCREE_OK)
        source_free(out);
    return result == SCREE_ERROR_FORMAT ? SCREE_ERROR_ARGUMENT : result;
}

ScreeResult source_spill(Source *source, Workspace *workspace) {
    source->workspace = workspace;
    while (source->chunks.count < source->meshes.count)
        TRY(ARRAY_PUSH(source->chunks, (ChunkList){0}));
    for (size_t i = 0; i < source->meshes.count; i++) {
        PlainMesh *mesh = &source->meshes.items[i], whole = *mesh;
        if (!mesh->indices || mesh->joints || mesh->morph_count)
            continue;
        TRY(chunks_from_mesh(workspace->scratch, mesh, &source->chunks.items[i]));
        *mesh = (PlainMesh){.origin = whole.origin,
                            .triangle_count = whole.triangle_count,
                            .source_triangle_count = whole.source_triangle_count};
        plain_mesh_free(&whole);
    }
    return SCREE_OK;
}

ScreeResult source_load_mesh(Source *source, size_t mesh) {
    if (mesh >= source->chunks.count || !source->chunks.items[mesh].count)
        return SCREE_OK;
    ChunkList *chunks = &source->chunks.items[mesh];
    PlainMesh *whole = &source->meshes.items[mesh];
    uint32_t source_triangle_count = whole->source_triangle_count;
    TRY(chunks_get(source->workspace->scratch, chunks->items, chunks->count, whole));
    whole->source_triangle_count = source_triangle_count;
    chunks_free(source->workspace->scratch, chunks);
    return SCREE_OK;
}

void source_free(Source *source) {
    for (size_t i = 0; i < source->chunks.count; i++)
        chunks_free(source->workspace->scratch, &source->chunks.items[i]);
    free(source->chunks.items);
    for (size_t i = 0; i < source->meshes.count; i++)
        plain_mesh_free(&source->meshes.items[i]);
    free(source->meshes.items);
    description_free(&source->description);
    *source = (Source){0};
}
