#include "cook/opacity.h"

/* Smoothing a surface or moving its boundary may take this share of its area, and this many times the deviation over
 * the width of a triangle. */
#define FREE_SHARE 0.02
#define SHARE_PER_DEVIATION 2.0

BlendedArea opacity_measure(const Encoding *encoding, const Patch *patch) {
    BlendedArea blended = {.box = box_empty()};
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        uint32_t material = face_state_of_key(encoding->face_states, patch->materials[t]).material;
        if (encoding->materials[material].factors.alpha_mode != SCREE_ALPHA_BLEND)
            continue;
        blended.area += patch_triangle_area(patch, t);
        blended.triangle_count++;
        for (uint32_t corner = 0; corner < 3; corner++)
            blended.box = box_with_point(blended.box, patch->vertices[patch->indices[3 * t + corner]].position);
    }
    return blended;
}

float opacity_error(BlendedArea before, BlendedArea after, float deviation) {
    if (!(before.area > after.area))
        return 0;
    double width = sqrt(before.area / before.triangle_count);
    double lost = before.area * (1 - FREE_SHARE - SHARE_PER_DEVIATION * deviation / width) - after.area;
    return lost > 0 ? (float)fmin(sqrt(lost), box_diagonal(before.box) / 2) : 0;
}
