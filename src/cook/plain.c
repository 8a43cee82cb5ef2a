#include "cook/plain.h"

#include "cook/normals.h"

ScreeResult plain_finish(const Cook *cook, PlainMesh *plain) {
    if (!plain->triangle_count)
        return SCREE_OK;
    if (plain->triangle_count > UINT32_MAX / 3)
        return FAIL(SCREE_ERROR_LIMIT, "a skinned or morphed mesh has %u triangles; the limit is %u",
                    plain->triangle_count, UINT32_MAX / 3);
    if (!cook->desc.face_ids) {
        free(plain->face_ids);
        plain->face_ids = NULL;
    }
    return normals_generate(plain);
}
