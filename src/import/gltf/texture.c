/* Textures, their samplers and their images. An image is added to the scene description, undecoded, when a material
 * first uses it. */
#include "import/gltf/gltf.h"

#include "import/image.h"

#include <inttypes.h>
#include <string.h>

enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST = 9985,
    GL_NEAREST_MIPMAP_LINEAR = 9986,
    GL_CLAMP = 10496,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648,
};

/* The cached result of loading an image, or of choosing among a texture's images. */
typedef struct GltfImage {
    bool was_tried;
    uint32_t asset_image; /* NO_INDEX if it cannot be used */
} GltfImage;

ScreeResult gltf_prepare_images(Gltf *gltf) {
    TRY(ARENA_ALLOCATE(&gltf->arena, gltf->textures, json_count(gltf->json.textures)));
    return ARENA_ALLOCATE(&gltf->arena, gltf->images, json_count(gltf->json.images));
}

static bool names_file(const Json *json) {
    const char *uri = field_text(json, "uri");
    return *uri && !gltf_uri_is_data(uri);
}

/* The caller closes out->file. If there is none, the image is in `decoded`. */
static ScreeResult locate_image(Gltf *gltf, const Json *json, AssetImage *out, Extent *decoded) {
    if (names_file(json)) {
        FileReader *file = NULL;
        TRY(gltf_uri_open(gltf, json, &file));
        *out = image_in_file(file);
        return SCREE_OK;
    }
    GltfView view;
    TRY(*field_text(json, "uri") ? gltf_uri_load(gltf, json, &view.data) : gltf_view(gltf, json, &view));
    *out = (AssetImage){.size = view.data.size, .offset = view.data.offset};
    if (view.data.file)
        out->file = file_reader_retain(view.data.file);
    else
        *decoded = view.data;
    return SCREE_OK;
}

static ScreeResult add_image(Gltf *gltf, const Json *json, AssetImage image, Extent decoded, uint32_t *asset_image) {
    const char *name = field_text(json, names_file(json) ? "uri" : "name");
    SceneDescription *description = &gltf->source->description;
    if (!image.file) {
        uint8_t *bytes = NULL;
        TRY(gltf_hold(gltf, image.size, "keeping its embedded images"));
        TRY(ARENA_ALLOCATE(&description->arena, bytes, image.size));
        TRY(extent_read(&decoded, 0, bytes, image.size));
        image = (AssetImage){.bytes = bytes, .size = image.size};
    }
    ScreeResult result = image_measure(&image, &(ImageInfo){0});
    if (result == SCREE_ERROR_UNSUPPORTED) { /* one warning for all images of its kind */
        gltf_warn(gltf, "%s; flat colours stand in for them", scree_error_message());
        return SCREE_OK;
    }
    if (result != SCREE_OK && names_file(json))
        error_prefix("%s", name);
    TRY(result);
    image.name = arena_string(&description->arena, name);
    if (!image.name)
        return SCREE_ERROR_MEMORY;
    *asset_image = (uint32_t)description->images.count;
    TRY(ARRAY_PUSH(description->images, image));
    if (image.file)
        file_reader_retain(image.file);
    if (names_file(json)) /* buffers stay open until their meshes are read */
        file_reader_park(image.file);
    return SCREE_OK;
}

/* Images with the same file or buffer view become one. */
static ScreeResult add_unless_known(Gltf *gltf, const Json *json, AssetImage image, Extent decoded,
                                    uint32_t *asset_image) {
    uint64_t place[4] = {image.offset, image.size, image.file ? (uintptr_t)image.file : (uintptr_t)decoded.blocks};
    bool has_place = !names_file(json) || file_reader_identify(image.file, &place[2]);
    uint32_t index = 0;
    TRY(names_add(&gltf->image_keys, has_place ? gltf_key(place, sizeof place) : text_of(field_text(json, "uri")),
                  &index));
    if (index == gltf->asset_images.count) {
        TRY(ARRAY_PUSH(gltf->asset_images, NO_INDEX));
        TRY(add_image(gltf, json, image, decoded, &gltf->asset_images.items[index]));
    }
    *asset_image = gltf->asset_images.items[index];
    return SCREE_OK;
}

static ScreeResult find_image(Gltf *gltf, const Json *json, uint32_t *asset_image) {
    AssetImage image;
    Extent decoded = {0};
    TRY(locate_image(gltf, json, &image, &decoded));
    ScreeResult result = add_unless_known(gltf, json, image, decoded, asset_image);
    file_reader_close(image.file);
    return result;
}

/* Loads the image that the owner's "source" refers to, if it has one. */
static ScreeResult use_image(Gltf *gltf, const Json *owner, uint32_t *asset_image) {
    uint32_t index = 0;
    TRY(field_index(owner, "source", json_count(gltf->json.images), &index));
    if (index == NO_INDEX)
        return SCREE_OK;
    GltfImage *image = &gltf->images[index];
    if (!image->was_tried) {
        *image = (GltfImage){true, NO_INDEX};
        ScreeResult result = find_image(gltf, json_at(gltf->json.images, index), &image->asset_image);
        if (result == SCREE_ERROR_MEMORY || result == SCREE_ERROR_CANCELLED || gltf->lacks_memory)
            return result;
        if (result != SCREE_OK)
            gltf_warn(gltf, "image %u is left out: %s", index, scree_error_message());
    }
    *asset_image = image->asset_image;
    return SCREE_OK;
}

static ScreeResult choose_image(Gltf *gltf, const Json *texture, uint32_t *asset_image) {
    TRY(use_image(gltf, field_extension(texture, "EXT_texture_webp"), asset_image));
    if (*asset_image == NO_INDEX)
        TRY(use_image(gltf, texture, asset_image));
    /* Other extensions' images are tried too, so that the warning names their format. */
    const Json *extensions = field_get(texture, "extensions");
    bool names_an_image = *asset_image != NO_INDEX || field_get(texture, "source");
    for (size_t i = 0; i < json_member_count(extensions) && *asset_image == NO_INDEX; i++) {
        const Json *extension = json_member_value(extensions, i);
        names_an_image |= field_get(extension, "source") != NULL;
        TRY(use_image(gltf, extension, asset_image));
    }
    if (!names_an_image)
        gltf_warn(gltf, "left out textures that have no \"source\"");
    return SCREE_OK;
}

static ScreeResult read_wrap(const Json *sampler, const char *key, MapWrap *wrap) {
    uint64_t mode = 0;
    TRY(field_size(sampler, key, &mode));
    if (mode == 0 || mode == GL_REPEAT)
        *wrap = MAP_WRAP_REPEAT;
    else if (mode == GL_CLAMP_TO_EDGE || mode == GL_CLAMP)
        *wrap = MAP_WRAP_CLAMP;
    else if (mode == GL_MIRRORED_REPEAT)
        *wrap = MAP_WRAP_MIRROR;
    else
        return FAIL(SCREE_ERROR_FORMAT, "unknown \"%s\" %" PRIu64, key, mode);
    return SCREE_OK;
}

static ScreeResult read_texture(Gltf *gltf, const Json *texture, GltfImage *choice, AssetMap *map) {
    uint32_t index = 0;
    TRY(field_index(texture, "sampler", json_count(gltf->json.samplers), &index));
    const Json *sampler = json_at(gltf->json.samplers, index);
    uint64_t mag = 0, min = 0;
    TRY(read_wrap(sampler, "wrapS", &map->wrap_u));
    TRY(read_wrap(sampler, "wrapT", &map->wrap_v));
    TRY(field_size(sampler, "magFilter", &mag));
    TRY(field_size(sampler, "minFilter", &min));
    map->nearest_mag = mag == GL_NEAREST;
    map->nearest_min = min == GL_NEAREST || min == GL_NEAREST_MIPMAP_NEAREST || min == GL_NEAREST_MIPMAP_LINEAR;
    map->nearest_mip = min == GL_NEAREST_MIPMAP_NEAREST || min == GL_LINEAR_MIPMAP_NEAREST;
    map->first_mip_only = min == GL_NEAREST || min == GL_LINEAR;
    if (!choice->was_tried) {
        *choice = (GltfImage){true, NO_INDEX};
        TRY(choose_image(gltf, texture, &choice->asset_image));
    }
    map->image = choice->asset_image;
    return SCREE_OK;
}

/* Scales, rotates, then offsets. With v pointing down, a positive rotation turns the u axis towards -v. */
static ScreeResult read_transform(const Json *json, AssetMap *map) {
    float offset[2] = {0, 0}, scale[2] = {1, 1}, rotation = 0;
    TRY(field_floats(json, "offset", 2, offset));
    TRY(field_floats(json, "scale", 2, scale));
    TRY(field_float(json, "rotation", &rotation));
    float sine = sinf(rotation), cosine = cosf(rotation);
    float rows[2][3] = {{cosine * scale[0], sine * scale[1], offset[0]},
                        {-sine * scale[0], cosine * scale[1], offset[1]}};
    memcpy(map->transform, rows, sizeof rows);
    return SCREE_OK;
}

ScreeResult gltf_read_map(Gltf *gltf, const Json *texture_info, AssetMap *map) {
    if (!texture_info)
        return SCREE_OK;
    const Json *transform = field_extension(texture_info, "KHR_texture_transform");
    uint32_t index = 0;
    uint64_t uv_set = 0;
    TRY(field_required_index(texture_info, "index", json_count(gltf->json.textures), &index));
    TRY(field_size(texture_info, "texCoord", &uv_set));
    TRY(field_size(transform, "texCoord", &uv_set));
    map->uv_set = (uint32_t)MIN(uv_set, UINT32_MAX);
    if (transform)
        TRY(read_transform(transform, map));
    return gltf_within("texture", index,
                       read_texture(gltf, json_at(gltf->json.textures, index), &gltf->textures[index], map));
}
