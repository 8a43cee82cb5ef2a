#include "document.h"

#include <SDL3/SDL_stdinc.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool document_paths_add(Options *options, const char *path) {
    const char **files = (const char **)realloc((void *)options->files, (options->file_count + 1) * sizeof *files);
    if (!files)
        return false;
    options->files = files;
    files[options->file_count] = SDL_strdup(path);
    options->file = files[0];
    return files[options->file_count++];
}

void document_paths_free(Options *options) {
    for (size_t i = 0; i < options->file_count; i++)
        SDL_free((void *)options->files[i]);
    free((void *)options->files);
    options->files = NULL;
    options->file_count = 0;
}

static void choose_name(Document *document) {
    const char *path = document->options.file, *end = path + strlen(path);
    while (end > path + 1 && end[-1] == '/')
        end--;
    const char *start = end - (end > path);
    while (start > path && start[-1] != '/')
        start--;
    size_t more = document->options.file_count - 1;
    if (more)
        snprintf(document->name, sizeof document->name, "%.*s and %zu more", (int)(end - start), start, more);
    else
        snprintf(document->name, sizeof document->name, "%.*s", (int)(end - start), start);
}

static void load(void *user) {
    Document *document = user;
    document->status = session_load(&document->options, &document->progress, &document->session);
    snprintf(document->failure, sizeof document->failure, "%s", scree_error_message());
}

Status document_start(Document *document, const Session *base) {
    document->session = *base;
    TRY(session_begin(&document->options, &document->session));
    TRY(session_prepare(&document->session, NULL));
    return check(scree_task_start(base->jobs, load, document, &document->task), document->options.file);
}

bool document_is_loaded(const Document *document) {
    return scree_task_poll(document->task);
}

void document_stop(Document *document) {
    document->progress.cancelled = true;
    if (document->task)
        scree_task_cancel(document->task);
    session_clear(&document->session);
    document->task = NULL;
    document->progress = (Progress){0};
    document->session = (Session){0};
}

Status document_open(const Options *options, const Session *base, Document **out) {
    Document *document = *out = calloc(1, sizeof *document);
    if (!document)
        return FAIL("%s: out of memory", options->file);
    document->options = *options;
    document->options.files = NULL;
    document->options.file_count = 0;
    for (size_t i = 0; i < options->file_count; i++)
        if (!document_paths_add(&document->options, options->files[i]))
            return FAIL("%s: out of memory", options->file);
    choose_name(document);
    return document_start(document, base);
}

void document_destroy(Document *document) {
    if (!document)
        return;
    document_stop(document);
    document_paths_free(&document->options);
    free(document);
}

uint64_t document_triangles(const Document *document) {
    const Session *session = &document->session;
    return session->assets.count ? session->triangles : session->demo.triangles;
}
