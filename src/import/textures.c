#include "import/textures.h"

#include "import/companion.h"
#include "import/image.h"

/* Warns about a file that turned out to be unusable, and closes it. */
static ScreeResult discard_on_failure(const Textures *textures, TextureFile *texture, ScreeResult result) {
    if (result != SCREE_OK) {
        file_reader_close(texture->image.file);
        texture->image.file = NULL;
    }
    return companion_warn(textures->model->logger, "the texture", texture->name, result);
}

bool textures_is_usable(const Textures *textures, uint32_t file) {
    return file != NO_INDEX && textures->files.items[file].image.file;
}

/* `opened` is the result of opening the companion. */
static ScreeResult add_file(Textures *textures, Text name, const CompanionReader *companion, ScreeResult opened,
                            uint32_t *file) {
    Text key = opened == SCREE_OK ? text_of(companion->path) : name;
    TRY(names_add(&textures->names, key, file));
    if (*file < textures->files.count)
        return SCREE_OK;
    char *copy = NULL;
    TRY(ARENA_ALLOCATE(&textures->description->arena, copy, text_length(name) + 1));
    memcpy(copy, name.at, text_length(name));
    TRY(ARRAY_PUSH(textures->files, (TextureFile){.name = {copy, copy + text_length(name)}}));

    TextureFile *texture = &textures->files.items[*file];
    if (opened == SCREE_OK) {
        ImageInfo info;
        texture->image = image_in_file(file_reader_retain(companion->reader));
        texture->image.name = copy;
        opened = image_measure(&texture->image, &info);
        texture->has_alpha = info.has_alpha;
        file_reader_park(companion->reader);
    }
    return discard_on_failure(textures, texture, opened);
}

ScreeResult textures_open(Textures *textures, const char *beside, Text name, uint32_t *file) {
    CompanionReader companion;
    ScreeResult opened = companion_open(textures->model, beside, name, &companion);
    ScreeResult result = opened == SCREE_ERROR_MEMORY ? opened : add_file(textures, name, &companion, opened, file);
    file_reader_close(companion.reader);
    if (result != SCREE_OK || !textures_is_usable(textures, *file))
        *file = NO_INDEX;
    return result;
}

static Coverage coverage_of(const size_t histogram[256], size_t count) {
    const int margin = 16; /* values this close to 0 or 255 count as clear or opaque */
    size_t visible = 0, partial = 0;
    for (int value = margin; value < 256; value++) {
        visible += histogram[value];
        partial += value < 256 - margin ? histogram[value] : 0;
    }
    if (histogram[255] == count)
        return COVERAGE_FULL;
    if (histogram[0] == count)
        return COVERAGE_NONE;
    return partial * 4 > visible * 3 ? COVERAGE_TRANSLUCENT : COVERAGE_CUT_OUT;
}

static ScreeResult inspect_pixels(TextureFile *texture, ImageReader **reader) {
    ImageInfo info;
    TRY(image_open(&texture->image, reader, &info));
    size_t count = (size_t)info.width * info.height;
    size_t histograms[4][256] = {0};
    for (uint32_t y = 0; y < info.height; y++) {
        const uint8_t *row = NULL;
        TRY(image_read_row(*reader, &row));
        for (size_t i = 0; i < (size_t)info.width * 4; i++)
            histograms[i % 4][row[i]]++;
    }
    uint64_t sums[4] = {0};
    for (size_t channel = 0; channel < 4; channel++) {
        texture->coverages[channel] = coverage_of(histograms[channel], count);
        for (size_t value = 0; value < 256; value++)
            sums[channel] += value * histograms[channel][value];
    }
    texture->is_inspected = true;
    /* A tangent-space normal map is light blue on average; a height map is grey. */
    texture->is_height_map = sums[2] <= MAX(sums[0], sums[1]) + 32 * count;
    return SCREE_OK;
}

static ScreeResult inspect(Textures *textures, uint32_t file) {
    TextureFile *texture = &textures->files.items[file];
    if (texture->is_inspected)
        return SCREE_OK;
    ImageReader *reader = NULL;
    ScreeResult result = inspect_pixels(texture, &reader);
    image_close(reader);
    return discard_on_failure(textures, texture, result);
}

ScreeResult textures_coverage(Textures *textures, TextureChannel channel, Coverage *out) {
    *out = COVERAGE_FULL;
    if (!textures_is_usable(textures, channel.file))
        return SCREE_OK;
    /* Checking the header first avoids decoding the huge opaque textures of scans. */
    if (channel.channel != TEXEL_ALPHA || textures->files.items[channel.file].has_alpha)
        TRY(inspect(textures, channel.file));
    *out = textures->files.items[channel.file].coverages[channel.channel];
    return SCREE_OK;
}

ScreeResult textures_is_height_map(Textures *textures, uint32_t file, bool *out) {
    *out = false;
    if (!textures_is_usable(textures, file))
        return SCREE_OK;
    TRY(inspect(textures, file));
    *out = textures->files.items[file].is_height_map;
    return SCREE_OK;
}

ScreeResult textures_combine(Textures *textures, const TextureChannel channels[4], uint32_t *image) {
    const TextureFile *lead = NULL;
    bool is_whole_file = true;
    for (size_t i = 0; i < 4; i++) {
        if (!lead && textures_is_usable(textures, channels[i].file))
            lead = &textures->files.items[channels[i].file];
        is_whole_file &= channels[i].file == channels[0].file && channels[i].channel == i;
    }
    *image = NO_INDEX;
    if (!lead)
        return SCREE_OK;
    SceneDescription *description = textures->description;
    TRY(names_add(&textures->channel_keys, (Text){(const char *)channels, (const char *)(channels + 4)}, image));
    if (*image < description->images.count)
        return SCREE_OK;

    if (is_whole_file)
        return description_add_image(description, lead->image);
    ImageChannel parts[4] = {0};
    AssetImage packed = {.name = lead->name.at, .channels = parts};
    for (size_t i = 0; i < 4; i++) {
        if (textures_is_usable(textures, channels[i].file))
            TRY(inspect(textures, channels[i].file)); /* so that a broken file spoils only its own channels */
        if (!textures_is_usable(textures, channels[i].file))
            continue;
        FileReader *file = textures->files.items[channels[i].file].image.file;
        parts[i] = (ImageChannel){image_in_file(file), channels[i].channel};
        packed.size += parts[i].image.size;
    }
    return description_add_image(description, packed);
}

ScreeResult textures_use(Textures *textures, uint32_t file, uint32_t *image) {
    const TextureChannel channels[] = {{file, TEXEL_RED}, {file, TEXEL_GREEN}, {file, TEXEL_BLUE}, {file, TEXEL_ALPHA}};
    return textures_combine(textures, channels, image);
}

void textures_free(Textures *textures) {
    for (size_t i = 0; i < textures->files.count; i++)
        file_reader_close(textures->files.items[i].image.file);
    free(textures->files.items);
    names_free(&textures->names);
    names_free(&textures->channel_keys);
}
