#include "render/drawlist/geometry.h"

#include "render/drawlist/piece.h"
#include "render/gpu_scene/gpu_instances.h"

#include <string.h>

static void unplace(DrawGeometry *geometry, Piece *piece) {
    blocks_release(&geometry->blocks, &piece->place);
    piece->parts.count = 0;
    piece->is_uploaded = false;
}

static void forget_mesh(DrawGeometry *geometry, MeshGeometry *mesh) {
    for (Piece *piece = mesh->pieces; piece && piece < mesh->pieces + mesh->piece_count; piece++) {
        unplace(geometry, piece);
        leaves_free(&piece->decoded);
        free(piece->parts.items);
    }
    free(mesh->pieces);
    free(mesh->groups.items);
    *mesh = (MeshGeometry){.is_queued = mesh->is_queued};
}

void draw_geometry_update(DrawGeometry *geometry, ScreeDevice *device) {
    const Slots *slots = &geometry->scene->shapes;
    Changes changes = slots_changes(slots, geometry->shapes_seen);
    bool any_removed = false;
    for (uint32_t i = 0; geometry->meshes.count && i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        MeshGeometry *mesh = slot < geometry->meshes.count ? &geometry->meshes.items[slot] : NULL;
        if (!mesh || !mesh->piece_count)
            continue;
        if (!slots_contain(slots, slot, mesh->generation)) {
            forget_mesh(geometry, mesh);
            any_removed = true;
        } else if (mesh->revision != scene_shape(geometry->scene, slot)->revision) {
            unplace(geometry, mesh->pieces);
        }
    }
    if (any_removed)
        blocks_trim(&geometry->blocks, device);
    geometry->shapes_seen = slots->changes.end;
    geometry->is_uploading = false;
}

static ScreeResult add_pieces(MeshGeometry *mesh, uint32_t piece_count) {
    Piece *pieces = NULL;
    TRY(ALLOCATE(pieces, piece_count));
    if (mesh->piece_count)
        pieces[0] = mesh->pieces[0];
    free(mesh->pieces);
    mesh->pieces = pieces;
    mesh->piece_count = piece_count;
    return SCREE_OK;
}

ScreeResult draw_geometry_request(DrawGeometry *geometry, uint32_t shape, bool with_leaves) {
    TRY(ARRAY_RESERVE(geometry->meshes, shape + 1));
    while (geometry->meshes.count <= shape)
        geometry->meshes.items[geometry->meshes.count++] = (MeshGeometry){0};
    MeshGeometry *entry = &geometry->meshes.items[shape];
    const SceneShape *from = scene_shape(geometry->scene, shape);
    bool lacks_leaves = with_leaves && from->mesh->level_count && entry->piece_count <= 1;
    if (entry->piece_count && entry->revision == from->revision && !lacks_leaves)
        return SCREE_OK;
    if (!entry->is_queued)
        TRY(ARRAY_PUSH(geometry->queue, shape));
    entry->is_queued = true;
    if (lacks_leaves)
        TRY(leaves_find_groups(from->asset, from->mesh, &entry->groups));
    if (lacks_leaves || !entry->piece_count)
        TRY(add_pieces(entry, 1 + (lacks_leaves ? leaves_piece_count(entry->groups) : 0)));
    entry->generation = slots_generation(&geometry->scene->shapes, shape);
    entry->revision = from->revision;
    return SCREE_OK;
}

/* One piece of one mesh. */
typedef struct PieceName {
    uint32_t mesh, piece;
} PieceName;

static Piece *named_piece(const DrawGeometry *geometry, PieceName name) {
    return &geometry->meshes.items[name.mesh].pieces[name.piece];
}

static PieceSource piece_source(const DrawGeometry *geometry, PieceName name) {
    const SceneShape *shape = scene_shape(geometry->scene, name.mesh);
    bool has_face_ids = !shape->asset || shape->asset->has_face_ids;
    if (name.piece)
        return (PieceSource){&named_piece(geometry, name)->decoded.mesh, {0, 0, 0, 1}, has_face_ids};
    MeshGrid grid = mesh_grid(shape->mesh);
    DVec3 offset =
        dvec3_scale(dvec3_sub(shape->mesh->plain.origin, mesh_grid_point(shape->mesh, (DVec3){0})), 1 / grid.step);
    return (PieceSource){
        &shape->mesh->plain, {(float)offset.x, (float)offset.y, (float)offset.z, (float)(1 / grid.step)}, has_face_ids};
}

/* Calls `visit` for each piece that has yet to be uploaded. */
static ScreeResult visit_queue(DrawGeometry *geometry, ScreeResult (*visit)(DrawGeometry *, PieceName, void *),
                               void *user) {
    for (size_t i = 0; i < geometry->queue.count; i++) {
        PieceName name = {.mesh = geometry->queue.items[i]};
        for (; name.piece < geometry->meshes.items[name.mesh].piece_count; name.piece++)
            if (!named_piece(geometry, name)->is_uploaded)
                TRY(visit(geometry, name, user));
    }
    return SCREE_OK;
}

typedef struct Decoder {
    const DrawGeometry *geometry;
    Array(PieceName) names;
    LeafReader *readers; /* per lane */
} Decoder;

static ScreeResult list_undecoded(DrawGeometry *geometry, PieceName name, void *user) {
    bool is_needed = name.piece && !named_piece(geometry, name)->decoded.mesh.triangle_count;
    return is_needed ? ARRAY_PUSH(((Decoder *)user)->names, name) : SCREE_OK;
}

static ScreeResult decode_piece(void *user, uint32_t index, uint32_t lane) {
    const Decoder *decoder = user;
    const ScreeScene *scene = decoder->geometry->scene;
    PieceName name = decoder->names.items[index];
    const SceneShape *shape = scene_shape(scene, name.mesh);
    Leaves *decoded = &named_piece(decoder->geometry, name)->decoded;
    ScreeResult result = leaves_decode(&decoder->readers[lane], shape->asset, shape->mesh,
                                       decoder->geometry->meshes.items[name.mesh].groups, name.piece - 1, decoded);
    if (result != SCREE_OK)
        leaves_free(decoded);
    return result;
}

static ScreeResult decode_leaves(DrawGeometry *geometry, Jobs *jobs) {
    Decoder decoder = {.geometry = geometry};
    ScreeResult result = visit_queue(geometry, list_undecoded, &decoder);
    if (result == SCREE_OK && decoder.names.count)
        result = ALLOCATE(decoder.readers, jobs_thread_count(jobs));
    if (result == SCREE_OK)
        result = jobs_for(jobs, (uint32_t)decoder.names.count, decode_piece, &decoder);
    free(decoder.names.items);
    free(decoder.readers);
    return result;
}

static ScreeResult place_piece(DrawGeometry *geometry, PieceName name, void *device) {
    Piece *piece = named_piece(geometry, name);
    PieceSource source = piece_source(geometry, name);
    const PlainMesh *mesh = source.mesh;
    if (piece->place.words.count || !mesh->triangle_count)
        return SCREE_OK;
    TRY(ARRAY_RESERVE(piece->parts, mesh->part_count));
    TRY(blocks_allocate(&geometry->blocks, device, piece_write(&source, 0, 0, NULL), 3 * (uint64_t)mesh->triangle_count,
                        &piece->place));
    uint32_t first_index = piece->place.indices.first;
    for (const MeshPart *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (!part->triangle_count)
            continue;
        DBox box = plain_mesh_bounds(mesh, part->first_triangle, part->triangle_count);
        DVec3 center = dvec3_scale(dvec3_add(box.min, box.max), 0.5);
        piece->parts.items[piece->parts.count++] =
            (PiecePart){first_index + 3 * part->first_triangle, 3 * part->triangle_count,
                        part->material % (1U << FACES_SHIFT), (DrawnFaces)(part->material >> FACES_SHIFT),
                        name.piece ? mesh_grid_point(scene_shape(geometry->scene, name.mesh)->mesh, center) : center};
    }
    return SCREE_OK;
}

/* Pieces that are adjacent in a block. Two copies upload them all: one of vertices and one of indices. */
typedef struct UploadRun {
    ScreeCommands *commands;
    BlockPlace place;
    PieceName names[256];
    uint32_t count;
} UploadRun;

static void copy_to_block(ScreeCommands *commands, const Block *block, Range words, ScreeStaging from) {
    scree_cmd_copy_buffer(commands, block->buffer.handle, words.first * sizeof(uint32_t), from.buffer,
                          from.offset_bytes, words.count * sizeof(uint32_t));
}

static void flush_run(const DrawGeometry *geometry, UploadRun *run) {
    if (!run->count)
        return;
    ScreeStaging words = scree_cmd_stage(run->commands, run->place.words.count * sizeof(uint32_t));
    ScreeStaging indices = scree_cmd_stage(run->commands, run->place.indices.count * sizeof(uint32_t));
    for (uint32_t i = 0; words.bytes && indices.bytes && i < run->count; i++) {
        BlockPlace place = named_piece(geometry, run->names[i])->place;
        PieceSource source = piece_source(geometry, run->names[i]);
        piece_write(&source, place.words.first, place.indices.first,
                    (uint32_t *)words.bytes + (place.words.first - run->place.words.first));
        memcpy((uint32_t *)indices.bytes + (place.indices.first - run->place.indices.first), source.mesh->indices,
               place.indices.count * sizeof(uint32_t));
    }
    copy_to_block(run->commands, &geometry->blocks.items[run->place.block], run->place.words, words);
    copy_to_block(run->commands, &geometry->blocks.items[run->place.block], run->place.indices, indices);
    run->count = 0;
}

static bool continues_run(const UploadRun *run, BlockPlace next) {
    const BlockPlace *so_far = &run->place;
    return run->count && run->count < COUNT_OF(run->names) && next.block == so_far->block &&
           next.words.first == so_far->words.first + so_far->words.count &&
           next.indices.first + next.indices.count == so_far->indices.first;
}

static ScreeResult upload_piece(DrawGeometry *geometry, PieceName name, void *user) {
    UploadRun *run = user;
    BlockPlace place = named_piece(geometry, name)->place;
    if (!place.words.count)
        return SCREE_OK;
    if (continues_run(run, place)) {
        run->place.words.count += place.words.count;
        run->place.indices = (Range){place.indices.first, place.indices.count + run->place.indices.count};
    } else {
        flush_run(geometry, run);
        run->place = place;
    }
    run->names[run->count++] = name;
    return SCREE_OK;
}

static ScreeResult record_uploads(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    (void)graph;
    UploadRun run = {.commands = commands};
    TRY(visit_queue(user, upload_piece, &run));
    flush_run(user, &run);
    return SCREE_OK;
}

ScreeResult draw_geometry_place(DrawGeometry *geometry, ScreeDevice *device, Jobs *jobs) {
    TRY(decode_leaves(geometry, jobs));
    TRY(visit_queue(geometry, place_piece, device));
    blocks_trim(&geometry->blocks, device);
    return SCREE_OK;
}

void draw_geometry_sync(DrawGeometry *geometry, PassBuilder *builder) {
    geometry->is_uploading = geometry->queue.count > 0;
    ScreePassDesc desc = {
        .name = "upload meshes", .section = builder->section, .record = record_uploads, .user = geometry};
    ScreePass pass = geometry->is_uploading ? scree_graph_add_pass(builder->graph, &desc) : (ScreePass){0};
    for (size_t i = 0; i < geometry->blocks.count; i++) {
        Block *block = &geometry->blocks.items[i];
        block->resource =
            block->buffer.size_bytes ? gpu_buffer_import(&block->buffer, builder->graph) : (ScreeResource){0};
        if (block->buffer.size_bytes && geometry->is_uploading)
            block->resource = scree_pass_write(builder->graph, pass, block->resource, SCREE_ACCESS_COPY_WRITE);
    }
}

static ScreeResult finish_piece(DrawGeometry *geometry, PieceName name, void *user) {
    (void)user;
    named_piece(geometry, name)->is_uploaded = true;
    leaves_free(&named_piece(geometry, name)->decoded);
    return SCREE_OK;
}

void draw_geometry_submitted(DrawGeometry *geometry) {
    if (!geometry->is_uploading)
        return;
    visit_queue(geometry, finish_piece, NULL);
    while (geometry->queue.count)
        geometry->meshes.items[geometry->queue.items[--geometry->queue.count]].is_queued = false;
}

void draw_geometry_free(DrawGeometry *geometry, ScreeDevice *device) {
    for (size_t i = 0; i < geometry->meshes.count; i++)
        forget_mesh(geometry, &geometry->meshes.items[i]);
    free(geometry->meshes.items);
    free(geometry->queue.items);
    blocks_free(&geometry->blocks, device);
}
