#include "commands.h"
#include "system.h"
#include "usage.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOMY_MIB = 2048 /* a memory limit with room for what the allocator keeps */
};

typedef struct Command {
    const char *name;
    Status (*run)(const Options *options);
    OptionGroups groups;
    const char *usage, *summary, *example;
} Command;

static const Command commands[] = {
    {"demo", command_demo, OPTIONS_IMAGE | OPTIONS_WINDOW | OPTIONS_DRAW, "[-o OUT.png] [options]",
     "Show a generated slope of rocks in a window, or else in scree-demo.png", "-o clusters.png --show clusters"},
    {"view", command_view, OPTIONS_FILE | OPTIONS_WINDOW | OPTIONS_DRAW, "FILE... [options]",
     "Look around a model in a window, where H lists the keys", "scan.ply --up 0,0,1"},
    {"render", command_render, OPTIONS_FILE | OPTIONS_IMAGE | OPTIONS_POSES | OPTIONS_DRAW,
     "FILE... -o OUT.png [options]\n       scree render FILE... --cameras POSES -o FOLDER [options]",
     "Draw an image of a model, or one for each of many poses",
     "statue.ply -o statue.png --eye 2,1,3 --size 1280x720 --depth depth.npy"},
    {"cook", command_cook, OPTIONS_FILE | OPTIONS_COOK, "FILE... -o OUT.scree [options]",
     "Build a model's cluster hierarchy once, so that it opens quickly", "statue.ply -o statue.scree"},
    {"info", command_info, OPTIONS_FILE | OPTIONS_INFO | OPTIONS_JSON, "FILE... [--parts] [--json]",
     "Count what a model holds", "statue.scree --json"},
    {"bench", command_bench, OPTIONS_FILE | OPTIONS_BENCH | OPTIONS_JSON | OPTIONS_DRAW, "FILE... [options]",
     "Time frames under a moving camera", "city.glb --error 0.5 --frames 500"},
    {"devices", command_devices, OPTIONS_JSON | OPTIONS_BACKEND, "[options]",
     "List the devices that can draw, best first", "--json"},
};

static void print_overview(FILE *stream) {
    fputs("Scree draws scenes of any triangle count.\n\nUsage: scree COMMAND [arguments]\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fprintf(stream, "\n'scree COMMAND --help' has its options and an example; 'scree --version' has the version.\n");
}

static Status print_help(const Command *command) {
    printf("%s.\n\nUsage: scree %s %s\n\n", command->summary, command->name, command->usage);
    if (command->groups & OPTIONS_FILE)
        printf("FILE is a .scree, .glb, .gltf, .obj, .ply or .stl file, or a folder of them%s.\n"
               "Several files make one scene.\n\n",
               command->groups & OPTIONS_DRAW ? ", or the word 'demo'" : "");
    options_print_help(command->groups);
    printf("\nExample: scree %s %s\n", command->name, command->example);
    return STATUS_DONE;
}

static Status run_with(const Command *command, const Options *options) {
    if (options->help)
        return print_help(command);
    TRY(usage_check_camera(options));
    if (options->memory_mib > 0 && options->memory_mib < ROOMY_MIB)
        system_keep_heap_small();
    Status status = command->run(options);
    if (status == STATUS_DEVICE_LOST)
        return FAIL("%s: the device was lost", options->file ? options->file : command->name);
    return status;
}

static Status run_command(const Command *command, char **program_arguments) {
    Options options;
    Status status = options_parse(command->name, command->groups, program_arguments + 2, &options);
    options.program_arguments = program_arguments;
    if (status == STATUS_DONE)
        status = run_with(command, &options);
    free((void *)options.files);
    return status;
}

static Status run(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : NULL;
    if (!name) {
        print_overview(stderr);
        return STATUS_WRONG_USAGE;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return run_command(&commands[i], argv);
    if (strcmp(name, "--version") == 0)
        puts("scree " SCREE_VERSION);
    else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        print_overview(stdout);
    else
        return WRONG_USAGE("there is no command '%s'; see 'scree --help'", name);
    return STATUS_DONE;
}

int main(int argc, char **argv) {
    system_survive_file_limit();
    Status status = run(argc, argv);
    if (status == STATUS_DONE && (fflush(stdout) != 0 || ferror(stdout)))
        status = FAIL("standard output: cannot write: %s", strerror(errno));
    return (int)status;
}
