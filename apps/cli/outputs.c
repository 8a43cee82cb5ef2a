#include "outputs.h"

#include "paths.h"

#include <errno.h>
#include <string.h>

static Status fail_to_write(const Output *output) {
    return FAIL("%s: cannot write: %s", output->path, strerror(errno));
}

static bool is_replaced(const Output *output) {
    return output->path && !output->destination.is_stream;
}

static Status check_extension(const OutputFormat *format, const char *path) {
    const char *dot = strrchr(path_last_part(path), '.');
    if (!format || (!dot && !format->needs_extension))
        return STATUS_DONE;
    for (size_t i = 0; dot && i < COUNT_OF(format->extensions) && format->extensions[i]; i++)
        if (compare_caseless(dot, format->extensions[i]) == 0)
            return STATUS_DONE;
    return WRONG_USAGE("%s: this output is written as %s only, so its name must end in %s", path, format->name,
                       format->extensions[0]);
}

static Status begin(Output *output) {
    ScreeResult result = scree_output_begin(&(ScreeOutputDesc){.path = output->destination.path}, &output->pending);
    return check(result, output->path);
}

static void end(Output *outputs, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        scree_output_destroy(outputs[i].pending);
        outputs[i].pending = NULL;
    }
    system_resume_interrupts();
}

static Status prepare(Output *outputs, unsigned index, Guard *guard) {
    Output *output = &outputs[index];
    if (!system_find_destination(output->path, &output->destination))
        return fail_to_write(output);
    if (guard) {
        TRY(guard_add_output(guard, output->path));
        TRY(guard_check_model(guard));
    }
    TRY(check_extension(output->format, output->path));
    if (!is_replaced(output))
        return STATUS_DONE;
    if (strchr(path_last_part(output->destination.path), '.')) /* a link may lead to another kind of name */
        TRY(check_extension(output->format, output->destination.path));
    for (unsigned i = 0; i < index; i++)
        if (strcmp(output->destination.path, outputs[i].destination.path) == 0)
            return WRONG_USAGE("%s: two outputs have this name", output->path);
    return begin(output);
}

Status outputs_prepare(Output *outputs, unsigned count, Guard *guard) {
    Status status = STATUS_DONE;
    system_defer_interrupts();
    for (unsigned i = 0; i < count && status == STATUS_DONE; i++)
        if (outputs[i].path)
            status = prepare(outputs, i, guard);
    end(outputs, count);
    return status;
}

bool write_file(const char *path, const char *mode, WriteContent *write, const void *content) {
    FILE *stream = fopen(path, mode);
    if (!stream)
        return false;
    if (write(stream, content))
        return fclose(stream) == 0;
    int error = errno ? errno : EIO;
    fclose(stream);
    errno = error;
    return false;
}

static Status write_one(Output *output) {
    if (is_replaced(output))
        TRY(begin(output));
    bool is_written = is_replaced(output) ? write_file(scree_output_temporary_path(output->pending), "r+b",
                                                       output->write, output->content)
                                          : write_file(output->path, "ab", output->write, output->content);
    TRY(is_written ? STATUS_DONE : fail_to_write(output));
    return system_interrupted() ? STATUS_FAILED : STATUS_DONE;
}

static Status write_and_commit(Output *outputs, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (outputs[i].path)
            TRY(write_one(&outputs[i]));
    for (unsigned i = 0; i < count; i++)
        if (outputs[i].pending)
            TRY(check(scree_output_commit(outputs[i].pending), outputs[i].path));
    return STATUS_DONE;
}

Status outputs_write(Output *outputs, unsigned count) {
    system_defer_interrupts();
    Status status = write_and_commit(outputs, count);
    end(outputs, count);
    return status;
}
