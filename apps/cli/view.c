/* The commands that open a window. */
#include "view.h"

#include "commands.h"
#include "demo/demo.h"
#include "system.h"

static Status try_window(const Options *options, Obstacle *obstacle) {
    if (system_may_have_display())
        return view_show(options, obstacle);
    *obstacle = (Obstacle){"there is no display"};
    return STATUS_FAILED;
}

Status command_view(const Options *options) {
    Obstacle obstacle = {0};
    Status status = try_window(options, &obstacle);
    if (*obstacle.text)
        console_line("cannot open a window: %s; 'scree render' draws without one", obstacle.text);
    return status;
}

Status command_demo(const Options *options) {
    Options demo = *options;
    demo.file = DEMO_NAME;
    Obstacle obstacle = {0};
    if (!options->output && !options->depth && !options->ids && !options->stats && !options->graph) {
        Status status = try_window(&demo, &obstacle);
        if (!*obstacle.text)
            return status;
        console_line("drawing a picture instead of opening a window: %s", obstacle.text);
    }
    demo.output = options->output ? options->output : "scree-demo.png";
    TRY(command_render(&demo));
    console_line("wrote %s", demo.output);
    return STATUS_DONE;
}
