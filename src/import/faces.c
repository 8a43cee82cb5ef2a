#include "import/faces.h"

#include <string.h>

/* Applies a macro to each array that a blob holds, after their counts. */
#define EACH_ARRAY(apply)                                                                                              \
    apply(faces->indices);                                                                                             \
    apply(faces->attributes[CORNER_UV]);                                                                               \
    apply(faces->attributes[CORNER_NORMAL]);                                                                           \
    apply(faces->attributes[CORNER_COLOR]);                                                                            \
    apply(faces->fans);                                                                                                \
    apply(faces->parts);                                                                                               \
    apply(faces->groups);                                                                                              \
    apply(faces->uvs);                                                                                                 \
    apply(faces->colors);                                                                                              \
    apply(faces->positions)

enum {
    ARRAY_COUNT = 10,
    BYTES_PER_FACE_CORNER = 128 /* in the face as it grows, and in its triangles */
};

ScreeResult faces_grow_face(Faces *faces, const Workspace *workspace) {
    TRY(workspace_require(workspace, faces->face.count * BYTES_PER_FACE_CORNER, "a face with so many corners"));
    return ARRAY_RESERVE(faces->face, faces->face.count + 1);
}

ScreeResult faces_pad(Faces *faces, CornerAttribute attribute) {
    Indices *indices = &faces->attributes[attribute];
    TRY(ARRAY_RESERVE(*indices, faces->indices.count));
    while (indices->count < faces->indices.count)
        indices->items[indices->count++] = 0;
    return SCREE_OK;
}

/* Appends a fan of one member of `count` corners, of which `first` is the first corner's. */
static inline ScreeResult append_fan(Indices *indices, const uint32_t *first, size_t count) {
    const char *bytes = (const char *)first;
    TRY(ARRAY_RESERVE(*indices, indices->count + (count - 2) * 3));
    uint32_t *out = &indices->items[indices->count];
    for (size_t i = 2; i < count; i++, out += 3) {
        out[0] = *first;
        memcpy(&out[1], bytes + (i - 1) * sizeof(Corner), sizeof *out);
        memcpy(&out[2], bytes + i * sizeof(Corner), sizeof *out);
    }
    indices->count += (count - 2) * 3;
    return SCREE_OK;
}

ScreeResult faces_add(Faces *faces, uint32_t material) {
    const Corner *corners = faces->face.items;
    size_t count = faces->face.count;
    faces->face.count = 0;
    if (count < 3) {
        faces->skipped_points_or_lines |= count > 0;
        return SCREE_OK;
    }
    uint32_t any[CORNER_ATTRIBUTE_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        for (int a = 0; a < CORNER_ATTRIBUTE_COUNT; a++)
            any[a] |= corners[i].attributes[a];
    for (CornerAttribute a = 0; a < CORNER_ATTRIBUTE_COUNT; a++) {
        if (any[a] && !faces->attributes[a].count)
            TRY(faces_pad(faces, a));
        if (any[a] || faces->attributes[a].count)
            TRY(append_fan(&faces->attributes[a], &corners->attributes[a], count));
    }
    if (count > 3)
        TRY(ARRAY_PUSH(faces->fans, (Fan){faces_triangle_count(faces), (uint32_t)count}));
    TRY(append_fan(&faces->indices, &corners->vertex, count));
    return parts_extend(&faces->parts, faces_triangle_count(faces), material);
}

/* Appends `count` indices, or zeros for NULL. */
static ScreeResult append_indices(Indices *indices, const uint32_t *added, size_t count) {
    TRY(ARRAY_RESERVE(*indices, indices->count + count));
    if (added)
        memcpy(indices->items + indices->count, added, count * sizeof *added);
    else
        memset(indices->items + indices->count, 0, count * sizeof *added);
    indices->count += count;
    return SCREE_OK;
}

/* Copies the entries that the last `count` corners use, and points those at the copies. */
static ScreeResult copy_entries(Faces *faces, const Faces *from, CornerAttribute attribute, size_t count) {
    Indices *indices = &faces->attributes[attribute];
    uint32_t *added = indices->items + indices->count - count, first = UINT32_MAX, end = 0;
    for (size_t i = 0; i < count; i++) {
        first = MIN(first, added[i] - 1);
        end = MAX(end, added[i]);
    }
    uint32_t known = (uint32_t)(attribute == CORNER_UV ? faces->uvs.count : faces->colors.count);
    for (size_t i = 0; i < count; i++)
        added[i] = added[i] ? added[i] - first + known : 0;
    for (uint32_t i = first; i < end; i++)
        TRY(attribute == CORNER_UV ? ARRAY_PUSH(faces->uvs, from->uvs.items[i])
                                   : ARRAY_PUSH(faces->colors, from->colors.items[i]));
    return SCREE_OK;
}

ScreeResult faces_append(Faces *faces, const Faces *from, FaceCursor *cursor, uint32_t end) {
    for (; cursor->fan < from->fans.count && from->fans.items[cursor->fan].first_triangle < end; cursor->fan++) {
        Fan fan = from->fans.items[cursor->fan];
        end = MAX(end, fan.first_triangle + fan.corner_count - 2);
        fan.first_triangle += faces_triangle_count(faces) - cursor->triangle;
        TRY(ARRAY_PUSH(faces->fans, fan));
    }
    size_t first = 3 * (size_t)cursor->triangle, count = 3 * (size_t)end - first;
    cursor->triangle = end;
    for (CornerAttribute a = 0; a < CORNER_ATTRIBUTE_COUNT; a++) {
        const Indices *added = &from->attributes[a];
        if (!added->count && !faces->attributes[a].count)
            continue;
        TRY(faces_pad(faces, a));
        TRY(append_indices(&faces->attributes[a], added->count ? added->items + first : NULL, count));
        if ((a == CORNER_UV && from->uvs.count) || (a == CORNER_COLOR && from->colors.count))
            TRY(copy_entries(faces, from, a, count));
    }
    return append_indices(&faces->indices, from->indices.items + first, count);
}

ScreeResult faces_put(Spill *spill, const Faces *faces, Blob *out) {
    size_t counts[ARRAY_COUNT], *count = counts, size = sizeof counts;
#define MEASURE(array) size += (*count++ = (array).count) * sizeof *(array).items
    EACH_ARRAY(MEASURE);
    TRY(spill_reserve(spill, size, out));
    TRY(spill_write(spill, *out, 0, counts, sizeof counts));
    size_t offset = sizeof counts;
#define WRITE(array)                                                                                                   \
    TRY(spill_write(spill, *out, offset, (array).items, (array).count * sizeof *(array).items));                       \
    offset += (array).count * sizeof *(array).items
    EACH_ARRAY(WRITE);
    (void)offset;
    return SCREE_OK;
}

ScreeResult faces_get(const Spill *spill, Blob blob, Faces *faces) {
    size_t counts[ARRAY_COUNT], *count = counts, offset = sizeof counts;
    TRY(spill_read(spill, blob, 0, counts, sizeof counts));
#define READ(array)                                                                                                    \
    TRY(ARRAY_RESERVE(array, *count));                                                                                 \
    TRY(spill_read(spill, blob, offset, (array).items, *count * sizeof *(array).items));                               \
    offset += ((array).count = *count++) * sizeof *(array).items
    EACH_ARRAY(READ);
    (void)offset, (void)count;
    return SCREE_OK;
}

void faces_clear(Faces *faces) {
#define CLEAR(array) (array).count = 0
    EACH_ARRAY(CLEAR);
    faces->face.count = 0;
    faces->skipped_points_or_lines = false;
}

void faces_free(Faces *faces) {
#define FREE(array) free((array).items)
    EACH_ARRAY(FREE);
    free(faces->face.items);
    *faces = (Faces){0};
}

ScreeResult face_survey_use_material(FaceSurvey *survey, uint32_t material) {
    while (survey->uses_material.count <= material)
        TRY(ARRAY_PUSH(survey->uses_material, false));
    survey->uses_material.items[material] = true;
    return SCREE_OK;
}

ScreeResult face_survey_add(FaceSurvey *survey, const Faces *faces) {
    for (int a = 0; a < CORNER_ATTRIBUTE_COUNT; a++) {
        size_t count = 0;
        for (size_t i = 0; i < faces->attributes[a].count; i++)
            count += faces->attributes[a].items[i] != 0;
        survey->corners_with[a] += count;
    }
    for (size_t i = 0; i < faces->fans.count; i++)
        survey->fan_corners += faces->fans.items[i].corner_count;
    survey->max_triangles = MAX(survey->max_triangles, faces_triangle_count(faces));
    survey->has_own_uvs |= faces->uvs.count > 0;
    survey->skipped_points_or_lines |= faces->skipped_points_or_lines;
    color_survey_add(&survey->colors, faces->colors.items, faces->colors.count);
    for (size_t i = 0; i < faces->parts.count; i++)
        TRY(face_survey_use_material(survey, faces->parts.items[i].material));
    return SCREE_OK;
}
