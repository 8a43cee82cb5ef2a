/* What only reading a source can tell: the other files that it looks for, found or not, and its warnings.
 *
 * An entry's key is its source's key, extended by the notes and by what is in those files. So notes that are damaged
 * or out of date lead to no entry, and need no check of their own. */
#ifndef SCREE_COOK_CACHE_NOTES_H
#define SCREE_COOK_CACHE_NOTES_H

#include "base/thread.h"
#include "cook/cache/digest.h"
#include "import/names.h"
#include "import/source.h"

/* Set the first three and leave the rest zero. */
typedef struct Notes {
    const char *source_path, *root;
    Jobs *jobs;
    Array(char) text; /* each note is its kind, its text and a zero */

    /* While they are taken: */
    Lock *lock;
    ScreeLogger logger;
    Names files, mentions;
    Digest key;
    KeptError failure; /* that left them incomplete */
} Notes;

/* Replaces the notes with those in a file. */
ScreeResult notes_read(Notes *notes, const char *path);

/* Extends the source's key, with the files as they are now. */
ScreeResult notes_extend_key(const Notes *notes, Digest *key);
void notes_repeat_warnings(const Notes *notes, const ScreeLogger *logger);
ScreeResult notes_repeat_files(const Notes *notes, ScreeFileWatcher files);

/* Starts empty notes. They take down what `logger` is told from now on, and what `watcher` is. Each extends
 * notes->key at once, so that has the files as they were before they were read. */
ScreeResult notes_begin(Notes *notes, Digest source_key, ScreeLogger *logger, SourceWatcher *watcher);

void notes_free(Notes *notes);

#endif
