#include "../cli/encoding/png.h"
#include "../cli/outputs.h"
#include "screen.h"

#include <stdlib.h>

typedef struct Rows {
    const void *bytes; /* scree_format_row_pitch apart */
    uint32_t width, height;
} Rows;

static bool write_rows(FILE *stream, const void *content) {
    const Rows *rows = content;
    size_t pitch = scree_format_row_pitch(SCREE_FORMAT_RGBA8, rows->width);
    Scratch scratch = {0};
    bool is_written =
        write_color_png(stream, &(ColorImage){rows->bytes, pitch, rows->width, rows->height, false}, &scratch);
    free(scratch.bytes);
    return is_written;
}

static ScreeResult submit_copy(ScreeDevice *device, ScreeBuffer to, ScreeTexture from) {
    ScreeBarrier before = {.texture = from, .before = SCREE_ACCESS_GRAPHICS_SAMPLE, .after = SCREE_ACCESS_COPY_READ};
    ScreeBarrier after[] = {{.texture = from, .before = before.after, .after = before.before},
                            {.buffer = to, .before = SCREE_ACCESS_COPY_WRITE, .after = SCREE_ACCESS_HOST_READ}};
    ScreeCommands *commands;
    ScreeResult begun = scree_commands_begin(device, &commands);
    if (begun != SCREE_OK)
        return begun;
    scree_cmd_barriers(commands, &before, 1);
    scree_cmd_copy_texture_to_buffer(commands, to, 0, &(ScreeTextureRegion){.texture = from});
    scree_cmd_barriers(commands, after, COUNT_OF(after));
    return scree_commands_submit(device, &commands, 1, NULL);
}

static Status save_through(const Screen *screen, ScreeBuffer buffer, Rows *rows, Output *output) {
    TRY(check(scree_frame_begin(screen->device), output->path));
    Status copied = check(submit_copy(screen->device, buffer, screen->image.texture), output->path);
    TRY(check(scree_frame_end(screen->device), output->path));
    TRY(copied);
    TRY(check(scree_device_wait_idle(screen->device), output->path));
    TRY(check(scree_buffer_read(screen->device, buffer, &rows->bytes), output->path));
    return outputs_write(output, 1);
}

Status screenshot_save(const Screen *screen, char *name, size_t name_bytes) {
    unsigned number = 0;
    do
        snprintf(name, name_bytes, "scree-%03u.png", ++number);
    while (SDL_GetPathInfo(name, NULL));
    Rows rows = {.width = screen->image.width, .height = screen->image.height};
    Output output = {.path = name, .write = write_rows, .content = &rows};
    TRY(outputs_prepare(&output, 1, NULL));

    uint64_t pitch = scree_format_row_pitch(SCREE_FORMAT_RGBA8, screen->image.width);
    ScreeBufferDesc desc = {
        .name = "screenshot", .size_bytes = pitch * screen->image.height, .usage = SCREE_BUFFER_READBACK};
    ScreeBuffer buffer;
    TRY(check(scree_buffer_create(screen->device, &desc, &buffer), name));
    Status status = save_through(screen, buffer, &rows, &output);
    scree_buffer_destroy(screen->device, buffer);
    return status;
}
