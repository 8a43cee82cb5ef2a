/* The commands that open a window. */
#include "view.h"

#include "commands.h"
#include "demo/demo.h"
#include "image_files.h"
#include "system.h"

static Status try_window(const Options *options, WindowError *window_error) {
    if (system_may_have_display())
        return view_show(options, window_error);
    *window_error = (WindowError){"there is no display"};
    return STATUS_FAILED;
}

Status command_view(const Options *options) {
    if (options->background.is_none)
        return WRONG_USAGE("a window has no alpha, so --background none is for 'scree render'");
    WindowError window_error = {0};
    Status status = try_window(options, &window_error);
    if (*window_error.text)
        console_line("cannot open a window: %s; 'scree render' draws without one", window_error.text);
    return status;
}

Status command_demo(const Options *options) {
    Options demo = *options;
    demo.file = DEMO_NAME;
    demo.files = (const char *[]){DEMO_NAME};
    demo.file_count = 1;
    WindowError window_error = {0};
    bool needs_image = options->output || options_name_data_files(options) || options->stats || options->graph ||
                       options->background.is_none || options->camera_model;
    if (!needs_image) {
        Status status = try_window(&demo, &window_error);
        if (!*window_error.text)
            return status;
        console_line("drawing an image instead of opening a window: %s", window_error.text);
    }
    demo.output = options->output ? options->output : "scree-demo.png";
    TRY(command_render(&demo));
    console_line("wrote %s", demo.output);
    return STATUS_DONE;
}
