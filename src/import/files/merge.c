#include "import/files/merge.h"

#include "base/file.h"

#include <xxhash.h>

enum {
    HASH_BLOCK_BYTES = 32 << 10,
    CHUNK_WORKING_BYTES = 12 << 20, /* a chunk with every vertex array, as a mesh and as a blob */
};

/* Where a file's items begin in the merged lists. */
typedef struct Offsets {
    uint32_t mesh, node, instance, skin;
} Offsets;

static uint32_t shifted(uint32_t index, uint32_t offset) {
    return index == NO_INDEX ? NO_INDEX : index + offset;
}

/* Points `pointer` at a copy of its `count` items. */
#define MOVE_TO_ARENA(arena, pointer, count)                                                                           \
    (!(pointer) || ((pointer) = arena_copy((arena), (pointer), (size_t)(count) * sizeof *(pointer)))                   \
         ? SCREE_OK                                                                                                    \
         : SCREE_ERROR_MEMORY)

/* Gives the image that first had this key, which is `*image` itself if the key is new. */
static ScreeResult look_up_image(Merger *merger, const void *key, size_t key_bytes, uint32_t *image) {
    uint32_t number = 0;
    TRY(names_add(&merger->image_keys, (Text){key, (const char *)key + key_bytes}, &number));
    if (number == merger->key_images.count)
        TRY(ARRAY_PUSH(merger->key_images, *image));
    *image = merger->key_images.items[number];
    return SCREE_OK;
}

/* Adds a file's bytes to hashes[0]. The other is scratch. */
static ScreeResult hash_image_file(const AssetImage *image, XXH128_hash_t hashes[2]) {
    uint8_t block[HASH_BLOCK_BYTES];
    for (size_t at = 0; at < image->size; at += sizeof block) {
        size_t size = MIN(image->size - at, sizeof block);
        if (!image->bytes)
            TRY(file_reader_read(image->file, image->offset + at, block, size));
        hashes[1] = XXH3_128bits(image->bytes ? image->bytes + at : block, size);
        hashes[0] = XXH3_128bits(hashes, 2 * sizeof *hashes);
    }
    return SCREE_OK;
}

static ScreeResult look_up_content(Merger *merger, const AssetImage *image, uint32_t *number) {
    XXH128_hash_t hashes[2] = {0};
    if (!image->channels)
        TRY(hash_image_file(image, hashes));
    for (size_t i = 0; image->channels && i < 4; i++) {
        TRY(hash_image_file(&image->channels[i].image, hashes));
        hashes[0] = XXH3_128bits_withSeed(hashes, sizeof *hashes, image->channels[i].channel);
    }
    return look_up_image(merger, hashes, sizeof *hashes, number);
}

/* Leaves `*number` as it is for a new image. Only images that have the size of another are read. */
static ScreeResult find_image(Merger *merger, const AssetImage *image, uint32_t *number) {
    uint32_t alike = *number;
    TRY(look_up_image(merger, &image->size, sizeof image->size, &alike));
    if (alike == *number)
        return SCREE_OK;
    const AssetImage *other = &merger->source.description.images.items[alike];
    if (image->file && other->file && image->offset == other->offset && file_reader_is_same(image->file, other->file)) {
        *number = alike;
        return SCREE_OK;
    }
    bool was_hashed = merger->is_hashed.items[alike];
    merger->is_hashed.items[alike] = true;
    if (!was_hashed)
        TRY(look_up_content(merger, other, &alike));
    return look_up_content(merger, image, number);
}

static ScreeResult add_image(Merger *merger, AssetImage image, uint32_t *number) {
    SceneDescription *to = &merger->source.description;
    *number = (uint32_t)to->images.count;
    TRY(find_image(merger, &image, number));
    if (*number < to->images.count)
        return SCREE_OK;
    TRY(ARRAY_PUSH(merger->is_hashed, false));
    return description_add_image(to, image);
}

static ScreeResult add_materials(Merger *merger, SceneDescription *from) {
    uint32_t *images = NULL;
    TRY(ARENA_ALLOCATE(&from->arena, images, from->images.count));
    for (size_t i = 0; i < from->images.count; i++)
        TRY(add_image(merger, from->images.items[i], &images[i]));
    for (size_t i = 0; i < from->materials.count; i++) {
        AssetMaterial material = from->materials.items[i];
        for (AssetMap *map = material.maps; map < material.maps + MAP_KIND_COUNT; map++)
            map->image = map->image == NO_INDEX ? NO_INDEX : images[map->image];
        TRY(ARRAY_PUSH(merger->source.description.materials, material));
    }
    return SCREE_OK;
}

static ScreeResult add_nodes(SceneDescription *to, const SceneDescription *from, Offsets first) {
    for (size_t i = 0; i < from->nodes.count; i++) {
        AssetSceneNode node = from->nodes.items[i];
        node.parent = shifted(node.parent, first.node);
        TRY(MOVE_TO_ARENA(&to->arena, node.weights, node.weight_count));
        TRY(MOVE_TO_ARENA(&to->arena, node.name, strlen(node.name) + 1));
        TRY(ARRAY_PUSH(to->nodes, node));
    }
    for (size_t i = 0; i < from->instances.count; i++) {
        AssetInstance instance = from->instances.items[i];
        instance.mesh += first.mesh;
        instance.node = shifted(instance.node, first.node);
        instance.skin = shifted(instance.skin, first.skin);
        TRY(ARRAY_PUSH(to->instances, instance));
    }
    for (size_t i = 0; i < from->cameras.count; i++) {
        AssetCamera camera = from->cameras.items[i];
        camera.node = shifted(camera.node, first.node);
        TRY(ARRAY_PUSH(to->cameras, camera));
    }
    for (size_t i = 0; i < from->lights.count; i++) {
        AssetLight light = from->lights.items[i];
        light.node = shifted(light.node, first.node);
        TRY(ARRAY_PUSH(to->lights, light));
    }
    return SCREE_OK;
}

static ScreeResult add_skin(SceneDescription *to, AssetSkin skin, uint32_t first_node) {
    uint32_t *joints = NULL;
    TRY(ARENA_ALLOCATE(&to->arena, joints, skin.joint_count));
    for (uint32_t i = 0; i < skin.joint_count; i++)
        joints[i] = skin.joints[i] + first_node;
    skin.joints = joints;
    TRY(MOVE_TO_ARENA(&to->arena, skin.inverse_binds, skin.joint_count));
    return ARRAY_PUSH(to->skins, skin);
}

static ScreeResult add_animation(SceneDescription *to, AssetAnimation animation, uint32_t first_node) {
    AssetChannel *channels = NULL;
    TRY(ARENA_ALLOCATE(&to->arena, channels, animation.channel_count));
    for (uint32_t i = 0; i < animation.channel_count; i++) {
        AssetChannel channel = animation.channels[i];
        size_t values_per_key = channel.interpolation == INTERPOLATION_CUBIC ? 3 : 1;
        channel.node += first_node;
        TRY(MOVE_TO_ARENA(&to->arena, channel.times, channel.key_count));
        TRY(MOVE_TO_ARENA(&to->arena, channel.values, values_per_key * channel.key_count * channel.width));
        channels[i] = channel;
    }
    animation.channels = channels;
    TRY(MOVE_TO_ARENA(&to->arena, animation.name, strlen(animation.name) + 1));
    return ARRAY_PUSH(to->animations, animation);
}

static ScreeResult add_part(PartTree *tree, const char *name, uint32_t depth, uint32_t instance_count) {
    NamedPart part = {.depth = depth, .instance_count = instance_count};
    TRY(part_tree_add_name(tree, name, strlen(name), &part.name));
    return ARRAY_PUSH(tree->parts, part);
}

/* A glTF file's parts own all of its instances, and those of other formats own none. */
static ScreeResult add_parts(PartTree *to, const Source *source, const char *name, Offsets first) {
    const PartTree *from = &source->description.names;
    uint32_t unowned = (uint32_t)source->description.instances.count, first_part = (uint32_t)to->parts.count + 1;
    for (size_t i = 0; i < from->parts.count; i++)
        unowned -= from->parts.items[i].instance_count;
    TRY(add_part(to, name, 0, unowned));
    for (size_t i = 0; i < from->parts.count; i++) {
        const NamedPart *part = &from->parts.items[i];
        TRY(add_part(to, part_tree_name(from, part->name), part->depth + 1, part->instance_count));
    }
    for (size_t i = 0; i < from->runs.count; i++) {
        PartRun run = from->runs.items[i];
        run.range.instance += first.instance;
        run.part += first_part;
        TRY(ARRAY_PUSH(to->runs, run));
    }
    for (uint32_t mesh = 0; mesh < source->meshes.count; mesh++) {
        const char *mesh_name = part_tree_mesh_name(from, mesh);
        TRY(ARRAY_PUSH(to->mesh_names, 0));
        TRY(part_tree_add_name(to, mesh_name, strlen(mesh_name), &to->mesh_names.items[first.mesh + mesh]));
    }
    return SCREE_OK;
}

static ScreeResult take_meshes(Merger *merger, Source *from) {
    Source *to = &merger->source;
    size_t count = to->meshes.count + from->meshes.count;
    TRY(ARRAY_RESERVE(to->meshes, count));
    TRY(ARRAY_RESERVE(to->chunks, count));
    TRY(ARRAY_RESERVE(merger->first_materials, count));
    for (size_t i = 0; i < from->meshes.count; i++) {
        to->meshes.items[to->meshes.count++] = from->meshes.items[i];
        to->chunks.items[to->chunks.count++] = from->chunks.items[i];
        merger->first_materials.items[merger->first_materials.count++] = (uint32_t)to->description.materials.count;
    }
    from->meshes.count = from->chunks.count = 0;
    return SCREE_OK;
}

ScreeResult merger_add(Merger *merger, Source *from, const char *name) {
    SceneDescription *to = &merger->source.description, *added = &from->description;
    Offsets first = {(uint32_t)merger->source.meshes.count, (uint32_t)to->nodes.count, (uint32_t)to->instances.count,
                     (uint32_t)to->skins.count};
    TRY(add_parts(&to->names, from, name, first));
    TRY(take_meshes(merger, from));
    TRY(add_materials(merger, added));
    TRY(add_nodes(to, added, first));
    for (size_t i = 0; i < added->skins.count; i++)
        TRY(add_skin(to, added->skins.items[i], first.node));
    for (size_t i = 0; i < added->animations.count; i++)
        TRY(add_animation(to, added->animations.items[i], first.node));
    to->has_captured_colors |= added->has_captured_colors;
    return SCREE_OK;
}

/* ---- Material numbers in meshes ---- */

typedef struct ChunkShift {
    MeshChunk *chunk;
    uint32_t offset;
} ChunkShift;

typedef struct Shifter {
    Spill *spill;
    Array(ChunkShift) shifts;
} Shifter;

static void shift_materials(PlainMesh *mesh, uint32_t offset) {
    for (uint32_t i = 0; mesh->parts && i < mesh->part_count; i++)
        mesh->parts[i].material += offset;
}

static ScreeResult shift_chunk(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Shifter *shifter = user;
    ChunkShift shift = shifter->shifts.items[index];
    PlainMesh mesh;
    ScreeResult result = chunks_get(shifter->spill, shift.chunk, 1, &mesh);
    if (result == SCREE_OK) {
        shift_materials(&mesh, shift.offset);
        spill_drop(shifter->spill, &shift.chunk->blob);
        result = chunk_put(shifter->spill, &mesh, shift.chunk);
    }
    plain_mesh_free(&mesh);
    return result;
}

static ScreeResult shift_meshes(Merger *merger, Shifter *shifter) {
    Source *source = &merger->source;
    for (size_t i = 0; i < source->meshes.count; i++) {
        uint32_t offset = merger->first_materials.items[i];
        shift_materials(&source->meshes.items[i], offset);
        for (size_t c = 0; offset && c < source->chunks.items[i].count; c++)
            TRY(ARRAY_PUSH(shifter->shifts, (ChunkShift){&source->chunks.items[i].items[c], offset}));
    }
    return jobs_for_lanes(source->workspace->jobs, workspace_lanes(source->workspace, 0, CHUNK_WORKING_BYTES),
                          (uint32_t)shifter->shifts.count, shift_chunk, shifter);
}

ScreeResult merger_finish(Merger *merger, Source *out) {
    Shifter shifter = {.spill = merger->source.workspace->scratch};
    ScreeResult result = shift_meshes(merger, &shifter);
    free(shifter.shifts.items);
    TRY(result);
    TRY(part_tree_link(&merger->source.description.names));
    *out = merger->source;
    merger->source = (Source){0};
    return SCREE_OK;
}

void merger_free(Merger *merger) {
    source_free(&merger->source);
    names_free(&merger->image_keys);
    free(merger->key_images.items);
    free(merger->is_hashed.items);
    free(merger->first_materials.items);
}
