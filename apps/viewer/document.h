/* Open files and the session that draws them. It loads as a task on a worker, so that the window stays responsive. */
#ifndef SCREE_VIEWER_DOCUMENT_H
#define SCREE_VIEWER_DOCUMENT_H

#include "../cli/session.h"

/* Appends a copy of `path` to options->files, which must be NULL or from this function. False if memory runs out. */
bool document_paths_add(Options *options, const char *path);
void document_paths_free(Options *options);

typedef struct Document {
    char name[256];  /* for the window's title */
    Options options; /* with its own copies of the paths */
    Session session;

    ScreeTask *task; /* until it is done, only it may touch the session, `status` and `failure` */
    Progress progress;
    Status status;
    char failure[1024];
} Document;

/* `base` is a session that has only its device, and a job system with at least one worker. */
Status document_open(const Options *options, const Session *base, Document **out);
/* Whether loading has ended, well or not. */
bool document_is_loaded(const Document *document);
/* Cancels what is still loading. `document` may be NULL. */
void document_destroy(Document *document);

/* Between these two, a document keeps only its paths and options, and nothing on a device. */
void document_stop(Document *document);
Status document_start(Document *document, const Session *base);

/* The triangle count, with every instance counted. */
uint64_t document_triangles(const Document *document);

#endif
