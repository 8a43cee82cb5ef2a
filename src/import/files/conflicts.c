#include "import/files/conflicts.h"

#include "base/file.h"
#include "import/names.h"

#include <ctype.h>

#define ADVICE "name the files that you want in place of the folder"

/* Two boxes coincide if their corners are this close, as a share of the diagonal. */
#define COINCIDENT 0.02

/* Ground is flat along an axis if its extent there is below this share of both others. */
#define FLAT 0.5

static ScreeResult fail_as_versions(const ModelFile *a, const ModelFile *b) {
    return FAIL(SCREE_ERROR_ARGUMENT, "%s: it and %s are versions of one tile, which would show twice; " ADVICE,
                a->path, b->path);
}

static ScreeResult check_formats(const Footprint *footprints, size_t count, Names *stems) {
    for (size_t i = 0; i < count; i++) {
        const ModelFile *file = footprints[i].file;
        uint32_t number = 0;
        TRY(names_add(stems, (Text){file->name, strrchr(file->name, '.')}, &number));
        if (number < i)
            return fail_as_versions(footprints[number].file, file);
    }
    return SCREE_OK;
}

/* The length of a mark such as "_L17", "-lod2" or "LOD_0" at the start of `text`, or 0. */
static size_t level_mark_length(Text text) {
    const char *at = text.at + (text.at < text.end && strchr("_-. ", *text.at));
    if (text.end - at >= 3 && text_is((Text){at, at + 3}, "lod"))
        at += 3 + (at + 3 < text.end && strchr("_- ", at[3]));
    else if (at > text.at && at < text.end && tolower((unsigned char)*at) == 'l')
        at++;
    else
        return 0;
    const char *digits = at;
    while (at < text.end && (isdigit((unsigned char)*at) || (at > digits && *at == '_')))
        at++;
    return at > digits ? (size_t)(at - text.at) : 0;
}

static bool differ_only_in_level(Text a, Text b) {
    for (;; a.at++, b.at++) {
        a.at += level_mark_length(a);
        b.at += level_mark_length(b);
        if (a.at == a.end || b.at == b.end)
            return a.at == a.end && b.at == b.end;
        if (tolower((unsigned char)*a.at) != tolower((unsigned char)*b.at))
            return false;
    }
}

static int compare_footprints(const void *first, const void *second) {
    const Footprint *a = first, *b = second;
    if (a->bounds.min.x != b->bounds.min.x)
        return a->bounds.min.x < b->bounds.min.x ? -1 : 1;
    return (a->file > b->file) - (a->file < b->file);
}

/* Sweeps along x. Parts of an assembly may well fill the same box, so only like names make that an error. */
static ScreeResult check_overlaps(Footprint *footprints, size_t count) {
    qsort(footprints, count, sizeof *footprints, compare_footprints);
    const ModelFile *suspect = NULL, *other = NULL;
    for (const Footprint *a = footprints; a < footprints + count; a++) {
        double tolerance = COINCIDENT * dvec3_length(dvec3_sub(a->bounds.max, a->bounds.min));
        for (const Footprint *b = a + 1; b < footprints + count && b->bounds.min.x <= a->bounds.min.x + tolerance;
             b++) {
            if (dvec3_length(dvec3_sub(a->bounds.min, b->bounds.min)) > tolerance ||
                dvec3_length(dvec3_sub(a->bounds.max, b->bounds.max)) > tolerance)
                continue;
            if (differ_only_in_level(text_path_stem(a->file->name), text_path_stem(b->file->name)))
                return fail_as_versions(a->file, b->file);
            other = suspect ? other : b->file;
            suspect = suspect ? suspect : a->file;
        }
    }
    if (suspect)
        log_warning(&suspect->logger, "it fills the same space as %s; if they are versions of one model, " ADVICE,
                    other->name);
    return SCREE_OK;
}

static bool is_flat_along(double extent, double other, double third) {
    return extent < FLAT * fmin(other, third);
}

/* Exporters turn a survey to y up for glTF, and leave z up in other formats. */
static void check_up_axes(const Footprint *footprints, size_t count) {
    const ModelFile *y_up = NULL, *z_up = NULL;
    for (size_t i = 0; i < count; i++) {
        const ModelFile *file = footprints[i].file;
        DVec3 size = dvec3_sub(footprints[i].bounds.max, footprints[i].bounds.min);
        bool is_gltf = path_has_extension(file->name, ".gltf") || path_has_extension(file->name, ".glb");
        if (is_gltf ? !is_flat_along(size.y, size.x, size.z) : !is_flat_along(size.z, size.x, size.y))
            return;
        y_up = is_gltf && !y_up ? file : y_up;
        z_up = !is_gltf && !z_up ? file : z_up;
    }
    if (y_up && z_up)
        log_warning(&y_up->logger, "it seems to have y up, and %s z up; files are placed as they are, without turning",
                    z_up->name);
}

ScreeResult conflicts_check(Footprint *footprints, size_t count) {
    check_up_axes(footprints, count);
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (footprints[i].file->is_found)
            footprints[found++] = footprints[i];
    Names stems = {0};
    ScreeResult result = check_formats(footprints, found, &stems);
    names_free(&stems);
    return result == SCREE_OK ? check_overlaps(footprints, found) : result;
}
