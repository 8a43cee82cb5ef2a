#include "import/textures.h"

#include "import/companion.h"
#include "import/image.h"

#include <png.h>

/* Warns about a file that turned out to be unusable, and forgets its bytes. */
static ScreeResult give_up_on_failure(const Textures *textures, TextureFile *texture, ScreeResult result) {
    if (result != SCREE_OK)
        file_unmap(&texture->file);
    return companion_warn(textures->model->logger, "the texture", texture->name, result);
}

static bool is_usable(const Textures *textures, uint32_t file) {
    return file != NO_INDEX && textures->files.items[file].file.size;
}

/* Takes over `mapped` if it is new. `opened` is how mapping it went. */
static ScreeResult remember(Textures *textures, Text name, Companion *mapped, ScreeResult opened, uint32_t *file) {
    Text key = opened == SCREE_OK ? (Text){mapped->path, mapped->path + strlen(mapped->path)} : name;
    TRY(names_add(&textures->names, key, file));
    if (*file < textures->files.count)
        return SCREE_OK;
    char *copy = NULL;
    TRY(ARENA_ALLOCATE(&textures->stage->arena, copy, text_length(name) + 1));
    memcpy(copy, name.at, text_length(name));
    TRY(ARRAY_PUSH(textures->files, (TextureFile){.file = mapped->file, .name = {copy, copy + text_length(name)}}));
    mapped->file = (MappedFile){0};

    TextureFile *texture = &textures->files.items[*file];
    if (opened == SCREE_OK)
        opened = image_has_alpha(texture->file.bytes, texture->file.size, &texture->has_alpha);
    return give_up_on_failure(textures, texture, opened);
}

ScreeResult textures_open(Textures *textures, const char *beside, Text name, uint32_t *file) {
    Companion companion;
    ScreeResult opened = companion_map(textures->model, beside, name, &companion);
    ScreeResult result = opened == SCREE_ERROR_MEMORY ? opened : remember(textures, name, &companion, opened, file);
    file_unmap(&companion.file);
    if (result != SCREE_OK || !is_usable(textures, *file))
        *file = NO_INDEX;
    return result;
}

static void inspect_pixels(TextureFile *texture, Image image) {
    size_t count = (size_t)image.width * image.height;
    uint64_t sums[4] = {0};
    for (size_t i = 0; i < count * 4; i++)
        sums[i % 4] += image.rgba[i];
    texture->is_inspected = true;
    texture->has_transparency = sums[3] < 255 * count;
    /* Normals point outwards on the whole, which is light blue. Heights are grey. */
    texture->is_normal_map = sums[2] > MAX(sums[0], sums[1]) + 32 * count;
}

/* Leaves the image empty if the file is not usable. */
static ScreeResult decode(Textures *textures, uint32_t file, Image *out) {
    *out = (Image){0};
    if (!is_usable(textures, file))
        return SCREE_OK;
    TextureFile *texture = &textures->files.items[file];
    TRY(give_up_on_failure(textures, texture, image_decode(texture->file.bytes, texture->file.size, out)));
    if (out->rgba)
        inspect_pixels(texture, *out);
    return SCREE_OK;
}

static ScreeResult inspect(Textures *textures, uint32_t file) {
    Image image = {0};
    if (!textures->files.items[file].is_inspected)
        TRY(decode(textures, file, &image));
    free(image.rgba);
    return SCREE_OK;
}

ScreeResult textures_has_transparency(Textures *textures, uint32_t file, bool *out) {
    *out = false;
    if (!is_usable(textures, file) || !textures->files.items[file].has_alpha)
        return SCREE_OK; /* which spares decoding the huge opaque textures of scans */
    TRY(inspect(textures, file));
    *out = textures->files.items[file].has_transparency;
    return SCREE_OK;
}

ScreeResult textures_is_normal_map(Textures *textures, uint32_t file, bool *out) {
    *out = false;
    if (!is_usable(textures, file))
        return SCREE_OK;
    TRY(inspect(textures, file));
    *out = textures->files.items[file].is_normal_map;
    return SCREE_OK;
}

/* Stretches one channel of `from`, or full intensity if that is empty, over one channel of `to`. */
static void copy_channel(Image from, size_t from_channel, Image to, size_t to_channel) {
    for (size_t y = 0; y < to.height; y++) {
        for (size_t x = 0; x < to.width; x++) {
            size_t source = y * from.height / to.height * from.width + x * from.width / to.width;
            to.rgba[(y * to.width + x) * 4 + to_channel] = from.rgba ? from.rgba[source * 4 + from_channel] : 255;
        }
    }
}

static ScreeResult merge_channels(Textures *textures, const uint32_t files[4], Image *decoded, Image *merged) {
    Image sources[4];
    *merged = (Image){.width = 1, .height = 1};
    for (size_t i = 0; i < 4; i++) {
        bool repeats = i && files[i] == files[i - 1];
        if (!repeats)
            TRY(decode(textures, files[i], &decoded[i]));
        sources[i] = repeats ? sources[i - 1] : decoded[i];
        if ((size_t)sources[i].width * sources[i].height > (size_t)merged->width * merged->height)
            *merged = (Image){.width = sources[i].width, .height = sources[i].height};
    }
    TRY(ALLOCATE(merged->rgba, (size_t)merged->width * merged->height * 4));
    for (size_t i = 0; i < 4; i++) {
        bool grey_as_alpha = i == 3 && sources[i].rgba && !textures->files.items[files[i]].has_transparency;
        copy_channel(sources[i], grey_as_alpha ? 1 : i, *merged, i);
    }
    return SCREE_OK;
}

static ScreeResult encode_png(Image image, Arena *arena, StageImage *out) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image.width,
                     .height = image.height,
                     .format = PNG_FORMAT_RGBA,
                     .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *bytes = NULL;
    TRY(ALLOCATE(bytes, size));
    bool written = png_image_write_to_memory(&png, bytes, &size, 0, image.rgba, 0, NULL);
    out->bytes = written ? arena_copy(arena, bytes, size) : NULL;
    out->size = size;
    free(bytes);
    return out->bytes ? SCREE_OK : FAIL(SCREE_ERROR_MEMORY, "out of memory to merge the texture '%s'", out->name);
}

static ScreeResult merge_files(Textures *textures, const uint32_t files[4], StageImage *out) {
    Image decoded[4] = {0};
    Image merged = {0};
    ScreeResult result = merge_channels(textures, files, decoded, &merged);
    for (size_t i = 0; i < 4; i++)
        free(decoded[i].rgba);
    if (result == SCREE_OK)
        result = encode_png(merged, &textures->stage->arena, out);
    free(merged.rgba);
    return result;
}

ScreeResult textures_combine(Textures *textures, const uint32_t files[4], uint32_t *image) {
    const TextureFile *lead = NULL;
    for (size_t i = 0; i < 4 && !lead; i++)
        lead = is_usable(textures, files[i]) ? &textures->files.items[files[i]] : NULL;
    *image = NO_INDEX;
    if (!lead)
        return SCREE_OK;
    Stage *stage = textures->stage;
    TRY(names_add(&textures->recipes, (Text){(const char *)files, (const char *)(files + 4)}, image));
    if (*image < stage->images.count)
        return SCREE_OK;

    StageImage added = {.name = lead->name.at, .size = lead->file.size};
    if (files[0] == files[1] && files[1] == files[2] && files[2] == files[3])
        added.bytes = arena_copy(&stage->arena, lead->file.bytes, lead->file.size);
    else
        TRY(merge_files(textures, files, &added));
    return added.bytes ? ARRAY_PUSH(stage->images, added) : SCREE_ERROR_MEMORY;
}

ScreeResult textures_use(Textures *textures, uint32_t file, uint32_t *image) {
    return textures_combine(textures, (uint32_t[]){file, file, file, file}, image);
}

void textures_free(Textures *textures) {
    for (size_t i = 0; i < textures->files.count; i++)
        file_unmap(&textures->files.items[i].file);
    free(textures->files.items);
    names_free(&textures->names);
    names_free(&textures->recipes);
}
