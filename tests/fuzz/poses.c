/* Reads a bundle as a folder of poses. Its first file holds options: 'd' for --ignore-distortion and 's' for --size. */
#include "../../apps/cli/batch/poses.h"
#include "bundle.h"
#include "support/test.h"
#include "target.h"

static size_t lines_said;

void console_line(const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    lines_said++;
}

static void write_folder(Span bundle) {
    static const char *const names[] = {"cameras.txt", "images.txt", "transforms.json"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Span file = bundle_find(bundle, names[i]);
        remove(scratch_path(names[i]).text);
        if (file.start)
            scratch_file(names[i], file.start, file.size);
    }
}

static void check_pose(const Pose *pose) {
    char framed[4 * 4096];
    snprintf(framed, sizeof framed, "/%s.png", pose->stem);
    EXPECT(!strstr(framed, "/../") && !strstr(framed, "//") && !strchr(framed, '\\'));
    const ScreeCamera *camera = &pose->camera;
    EXPECT(pose->width && pose->height);
    EXPECT(isfinite(camera->fov_degrees + camera->pixel_aspect + camera->shift[0] + camera->shift[1]));
    for (int axis = 0; axis < 3; axis++)
        EXPECT(isfinite(camera->eye[axis] + camera->target[axis] + camera->up[axis]));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    write_folder((Span){bytes, size});
    Span letters = bundle_find((Span){bytes, size}, NULL);
    TestPath folder = scratch_path(".");
    Options options = {.cameras = folder.text,
                       .size = {64, 48},
                       .size_given = memchr(letters.start, 's', letters.size),
                       .ignore_distortion = memchr(letters.start, 'd', letters.size)};
    Poses poses;
    lines_said = 0;
    was_accepted = poses_read(&options, &poses) == STATUS_DONE;
    EXPECT(lines_said == !was_accepted);
    for (size_t i = 0; was_accepted && i < poses.count; i++)
        check_pose(&poses.items[i]);
    poses_free(&poses);
    return 0;
}
