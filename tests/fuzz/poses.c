/* Reads a bundle as a folder of poses. Its first file holds options: 'd' ignores distortion, 's' gives a size, and 'u'
 * undoes the applied transform. */
#include "import/poses/poses.h"
#include "bundle.h"
#include "support/test.h"
#include "target.h"

#include <stdio.h>

REPLACES(photograph_measure);

/* No name in an input leads to the disk. */
ScreeResult __wrap_photograph_measure(const ScreePoses *poses, const char *name, uint32_t *width, uint32_t *height) {
    *width = 40;
    *height = 30;
    return strlen(name) % 2 ? SCREE_OK : FAIL(SCREE_ERROR_IO, "cannot open: it is not in the bundle");
}

static void write_folder(Span bundle) {
    static const char *const names[] = {"cameras.txt", "images.txt", "cameras.bin", "images.bin", "transforms.json"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Span file = bundle_find(bundle, names[i]);
        remove(scratch_path(names[i]).text);
        if (file.start)
            scratch_file(names[i], file.start, file.size);
    }
}

static void check_pose(const ScreePose *pose) {
    char framed[4 * 4096];
    snprintf(framed, sizeof framed, "/%s.png", pose->stem);
    EXPECT(!strstr(framed, "/../") && !strstr(framed, "//") && !strchr(framed, '\\'));
    const ScreeCamera *camera = &pose->camera;
    EXPECT(pose->width && pose->height);
    EXPECT(isfinite(camera->fov_degrees + camera->pixel_aspect + camera->shift[0] + camera->shift[1]));
    EXPECT(camera->lens <= SCREE_LENS_EQUIRECTANGULAR && camera->fov_degrees < 180 && isfinite(camera->ortho_height));
    for (int i = 0; i < SCREE_MAX_DISTORTION; i++)
        EXPECT(isfinite(camera->distortion[i]));
    for (int axis = 0; axis < 3; axis++)
        EXPECT(isfinite(camera->eye[axis] + camera->target[axis] + camera->up[axis]));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    write_folder((Span){bytes, size});
    Span letters = bundle_find((Span){bytes, size}, NULL);
    bool has_size = memchr(letters.start, 's', letters.size), undoes = memchr(letters.start, 'u', letters.size);
    ScreePosesDesc desc = {.width = has_size ? 64 : 0,
                           .height = has_size ? 48 : 0,
                           .ignore_distortion = memchr(letters.start, 'd', letters.size),
                           .applied_transform = undoes ? SCREE_APPLIED_UNDO : SCREE_APPLIED_UNKNOWN};
    ScreePoses *poses = NULL;
    was_accepted = succeeded(scree_poses_open(scratch_path(".").text, &desc, &poses));
    for (size_t i = 0; was_accepted && i < scree_poses_count(poses); i++)
        check_pose(&scree_poses_items(poses)[i]);
    scree_poses_destroy(poses);
    return 0;
}
