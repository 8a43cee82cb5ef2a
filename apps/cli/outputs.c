#include "outputs.h"

#include <errno.h>
#include <string.h>

static Status fail_to_write(const Output *output) {
    return FAIL("%s: cannot write: %s", output->path, strerror(errno));
}

static bool is_replaced(const Output *output) {
    return output->path && *output->destination.temporary;
}

static bool can_create(const char *path) {
    FILE *stream = fopen(path, "wbx");
    return stream && fclose(stream) == 0 && remove(path) == 0;
}

static Status prepare(Output *outputs, unsigned index, const Destination *input) {
    Output *output = &outputs[index];
    if (!system_find_destination(output->path, index, &output->destination))
        return fail_to_write(output);
    if (!is_replaced(output))
        return STATUS_DONE;
    if (strcmp(output->destination.path, input->path) == 0)
        return WRONG_USAGE("%s: the output would replace the input", output->path);
    for (unsigned i = 0; i < index; i++)
        if (strcmp(output->destination.path, outputs[i].destination.path) == 0)
            return WRONG_USAGE("%s: two outputs have this name", output->path);
    return can_create(output->destination.temporary) ? STATUS_DONE : fail_to_write(output);
}

Status outputs_prepare(Output *outputs, unsigned count, const char *input) {
    Destination source = {0};
    if (input)
        system_find_destination(input, 0, &source); /* whoever reads it says what is wrong with it */
    Status status = STATUS_DONE;
    system_defer_interrupts();
    for (unsigned i = 0; i < count && status == STATUS_DONE; i++)
        if (outputs[i].path)
            status = prepare(outputs, i, &source);
    system_resume_interrupts();
    return status;
}

static Status write_one(const Output *output, const void *content) {
    FILE *stream = is_replaced(output) ? fopen(output->destination.temporary, "wbx") : fopen(output->path, "wb");
    if (!stream)
        return fail_to_write(output);
    Status status = output->write(stream, content) ? STATUS_DONE : fail_to_write(output);
    if (fclose(stream) != 0 && status == STATUS_DONE)
        status = fail_to_write(output);
    return system_interrupted() ? STATUS_FAILED : status;
}

/* Counts in `named` the outputs that have taken their names. */
static Status write_and_name(const Output *outputs, unsigned count, const void *content, unsigned *named) {
    for (unsigned i = 0; i < count; i++)
        if (outputs[i].path)
            TRY(write_one(&outputs[i], content));
    for (; *named < count; ++*named) {
        const Output *output = &outputs[*named];
        if (is_replaced(output) && rename(output->destination.temporary, output->destination.path) != 0)
            return fail_to_write(output);
    }
    return STATUS_DONE;
}

Status outputs_write(const Output *outputs, unsigned count, const void *content) {
    unsigned named = 0;
    system_defer_interrupts();
    Status status = write_and_name(outputs, count, content, &named);
    for (unsigned i = 0; i < count && status != STATUS_DONE; i++)
        if (is_replaced(&outputs[i]))
            remove(i < named ? outputs[i].destination.path : outputs[i].destination.temporary);
    system_resume_interrupts();
    return status;
}
