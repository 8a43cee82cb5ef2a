/* Data URIs and paths. Nothing else is followed, so a model cannot make us reach the network. */
#include "import/gltf/gltf.h"

#include "import/companion.h"

#include <string.h>

enum {
    MAX_OPEN_BUFFERS = 16 /* the files of any others are opened for each read */
};

bool gltf_uri_is_data(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

static ScreeResult decode_base64(Gltf *gltf, const char *text, Extent *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t value_plus_one[256] = {0};
    for (uint8_t i = 0; i < 64; i++)
        value_plus_one[(uint8_t)digits[i]] = i + 1;
    uint8_t *bytes = NULL;
    Blob *blob = NULL;
    size_t capacity = strlen(text) / 4 * 3 + 2;
    TRY(gltf_hold(gltf, capacity, "decoding its data URI"));
    TRY(ARENA_ALLOCATE(&gltf->arena, bytes, capacity));
    TRY(ARENA_ALLOCATE(&gltf->arena, blob, 1));
    size_t size = 0;
    for (uint32_t bits = 0, bit_count = 0; *text; text++) {
        uint32_t digit = value_plus_one[(uint8_t)*text];
        if (!digit && !strchr("= \r\n", *text))
            return FAIL(SCREE_ERROR_FORMAT, "its data URI is not valid base64");
        if (!digit)
            continue;
        bits = bits << 6 | (digit - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *blob = (Blob){.bytes = bytes, .size = size};
    *out = extent_of_blob(NULL, blob);
    return SCREE_OK;
}

/* Writes the URI as a path: escapes decoded, and backslashes as slashes. A "%" that starts no escape stays. */
static void decode_path(const char *uri, char *path) {
    for (; *uri; uri++, path++) {
        char hex[3] = {0};
        *path = *uri;
        if (*uri == '%' && uri[1])
            memcpy(hex, uri + 1, 2);
        if (strspn(hex, "0123456789abcdefABCDEF") == 2 && strcmp(hex, "00") != 0) {
            *path = (char)strtol(hex, NULL, 16);
            uri += 2;
        }
        if (*path == '\\')
            *path = '/';
    }
    *path = 0;
}

/* Adds a reference to `file`, unless the same file is already open. */
static ScreeResult keep_file(Gltf *gltf, FileReader *file, Extent *out) {
    uint64_t identity[3] = {0};
    if (!file_reader_identify(file, identity))
        identity[2] = gltf->files.count + 1;
    uint32_t index = 0;
    TRY(ARRAY_RESERVE(gltf->files, gltf->files.count + 1));
    TRY(names_add(&gltf->file_identities, gltf_key(identity, sizeof identity), &index));
    if (index == gltf->files.count)
        gltf->files.items[gltf->files.count++] = file_reader_retain(file);
    if (index >= MAX_OPEN_BUFFERS)
        file_reader_park(file);
    *out = extent_of_file(gltf->files.items[index]);
    return SCREE_OK;
}

/* Exporters also write the paths of their own machines: "/home/...", "C:/..." and "file:///...". */
static ScreeResult find_path(Gltf *gltf, const char *uri, Text *out, bool *is_absolute) {
    char *path = NULL;
    TRY(ARENA_ALLOCATE(&gltf->arena, path, strlen(uri) + 1));
    decode_path(uri, path);
    path += strncmp(path, "file:///", strlen("file:///")) == 0 ? strlen("file://") : 0;
    size_t scheme_length = strcspn(path, ":/");
    bool has_scheme = path[scheme_length] == ':', has_drive = has_scheme && scheme_length == 1;
    if ((has_scheme && !has_drive) || strncmp(path, "//", 2) == 0)
        return FAIL(SCREE_ERROR_UNSUPPORTED,
                    "only relative paths, absolute ones on this machine and data URIs are followed");
    *out = (Text){path, path + strlen(path)};
    *is_absolute = has_drive || *path == '/';
    return SCREE_OK;
}

static ScreeResult check_uri(const Json *owner) {
    if (strlen(field_text(owner, "uri")) != json_string_bytes(field_get(owner, "uri")))
        return FAIL(SCREE_ERROR_FORMAT, "its URI has a NUL character");
    return SCREE_OK;
}

ScreeResult gltf_uri_open(Gltf *gltf, const Json *owner, FileReader **out) {
    const char *uri = field_text(owner, "uri");
    Text path;
    bool is_absolute = false;
    CompanionReader companion = {0};
    TRY(check_uri(owner));
    ScreeResult result = find_path(gltf, uri, &path, &is_absolute);
    if (result == SCREE_OK)
        result = (is_absolute ? companion_open : companion_open_exactly)(gltf->request, gltf->request->path, path,
                                                                         &companion);
    if (result != SCREE_OK)
        error_prefix("%.300s", uri);
    *out = companion.reader;
    return result;
}

static ScreeResult mention_list(Gltf *gltf, const Json *owners) {
    for (size_t i = 0; i < json_count(owners); i++) {
        const char *uri = field_text(json_at(owners, i), "uri");
        Text path;
        bool is_absolute = false;
        ScreeResult found = gltf_uri_is_data(uri) ? SCREE_ERROR_UNSUPPORTED : find_path(gltf, uri, &path, &is_absolute);
        if (found != SCREE_ERROR_UNSUPPORTED)
            TRY(found == SCREE_OK ? companion_mention(gltf->request, gltf->request->path, path) : found);
    }
    return SCREE_OK;
}

ScreeResult gltf_uri_mention_all(Gltf *gltf) {
    TRY(mention_list(gltf, gltf->json.buffers));
    return mention_list(gltf, gltf->json.images);
}

ScreeResult gltf_uri_load(Gltf *gltf, const Json *owner, Extent *out) {
    const char *uri = field_text(owner, "uri");
    TRY(check_uri(owner));
    if (gltf_uri_is_data(uri)) {
        const char *marker = strstr(uri, ";base64,");
        return marker ? decode_base64(gltf, strchr(marker, ',') + 1, out)
                      : FAIL(SCREE_ERROR_UNSUPPORTED, "its data URI is not base64");
    }
    FileReader *file = NULL;
    TRY(gltf_uri_open(gltf, owner, &file));
    ScreeResult result = keep_file(gltf, file, out);
    file_reader_close(file);
    return result;
}
