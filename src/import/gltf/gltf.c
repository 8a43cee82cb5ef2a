/* Reads glTF 2.0. docs/gltf.md lists what is supported, approximated and refused. */
#include "import/gltf/gltf.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void gltf_warn(Gltf *gltf, const char *format, ...) {
    char text[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (names_find(&gltf->warnings, gltf_key(text, strlen(text))) != NO_INDEX)
        return;
    uint32_t number = 0;
    (void)names_add(&gltf->warnings, gltf_key(text, strlen(text)), &number); /* on failure, it may repeat */
    log_warning(gltf->request->logger, "%s", text);
}

ScreeResult gltf_within(const char *kind, size_t index, ScreeResult result) {
    if (result != SCREE_OK)
        error_prefix("%s %zu", kind, index);
    return result;
}

ScreeResult gltf_read_name(Gltf *gltf, const Json *object, uint32_t *name) {
    const char *text = field_text(object, "name");
    return part_tree_add_name(&gltf->source->description.names, text, strlen(text), name);
}

static ScreeResult check_version(const Json *root) {
    const char *version = field_text(field_get(root, "asset"), "version");
    const char *min_version = field_text(field_get(root, "asset"), "minVersion");
    if (!*version)
        return FAIL(SCREE_ERROR_FORMAT, "not a glTF file: its JSON has no asset version");
    if (version[0] != '2' || (version[1] && version[1] != '.'))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "glTF version %.20s is not supported, only 2", version);
    char *minor = NULL;
    unsigned long major = strtoul(min_version, &minor, 10);
    if (major > 2 || (major == 2 && *minor == '.' && strtoul(minor + 1, NULL, 10) > 0))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "the file needs glTF %.20s, and only 2.0 is supported", min_version);
    return SCREE_OK;
}

static ScreeResult find_lists(Gltf *gltf) {
    const struct {
        const char *key;
        const Json **list;
    } lists[] = {
        {"accessors", &gltf->json.accessors}, {"animations", &gltf->json.animations},
        {"buffers", &gltf->json.buffers},     {"bufferViews", &gltf->json.views},
        {"cameras", &gltf->json.cameras},     {"images", &gltf->json.images},
        {"materials", &gltf->json.materials}, {"meshes", &gltf->json.meshes},
        {"samplers", &gltf->json.samplers},   {"scenes", &gltf->json.scenes},
        {"skins", &gltf->json.skins},         {"textures", &gltf->json.textures},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        TRY(field_list(gltf->root, lists[i].key, lists[i].list));
    const Json *stray_nodes = NULL; /* a valid list was already streamed by the parser */
    TRY(field_list(gltf->root, "nodes", &stray_nodes));
    return field_list(field_extension(gltf->root, "KHR_lights_punctual"), "lights", &gltf->json.lights);
}

static ScreeResult read_all(Gltf *gltf) {
    TRY(gltf_open(gltf));
    TRY(check_version(gltf->root));
    TRY(gltf_check_extension_lists(gltf));
    TRY(gltf_check_schema(gltf));
    TRY(find_lists(gltf));
    TRY(gltf_uri_mention_all(gltf));
    TRY(gltf_load_buffers(gltf));
    TRY(gltf_check_claims(gltf));
    TRY(gltf_prepare_images(gltf));
    TRY(gltf_read_materials(gltf));
    TRY(gltf_read_meshes(gltf));
    TRY(gltf_link_nodes(gltf));
    TRY(gltf_mark_animated(gltf));
    TRY(gltf_mark_joints(gltf));
    TRY(gltf_place_nodes(gltf));
    TRY(gltf_read_skins(gltf));
    return gltf_read_animations(gltf);
}

ScreeResult gltf_read(const ReadRequest *request, Source *source, Defects *defects) {
    Gltf gltf = {.request = request, .source = source, .defects = defects};
    ScreeResult result = read_all(&gltf);
    for (size_t i = 0; i < source->description.images.count; i++)
        if (source->description.images.items[i].file)
            file_reader_park(source->description.images.items[i].file);
    for (size_t i = 0; i < gltf.tapes.count; i++)
        tape_free(&gltf.tapes.items[i]);
    free(gltf.tapes.items);
    gatherer_free(&gltf.gatherer);
    for (size_t i = 0; i < gltf.files.count; i++)
        file_reader_close(gltf.files.items[i]);
    free((void *)gltf.files.items);
    free(gltf.nodes.items);
    names_free(&gltf.warnings);
    names_free(&gltf.file_identities);
    names_free(&gltf.image_keys);
    free(gltf.asset_images.items);
    arena_free(&gltf.arena);
    return result;
}
