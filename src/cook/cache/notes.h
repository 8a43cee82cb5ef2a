/* Notes record what is known only after parsing the sources: their dependencies, found or not, and their warnings.
 *
 * An entry's key hashes the sources' key, the notes and the dependencies' contents. So damaged or stale notes only
 * cause a cache miss. */
#ifndef SCREE_COOK_CACHE_NOTES_H
#define SCREE_COOK_CACHE_NOTES_H

#include "base/thread.h"
#include "cook/cache/digest.h"
#include "import/files/list.h"
#include "import/names.h"

typedef struct Notes {
    FileList *list;
    Jobs *jobs;
    Lock *lock; /* guards the rest */
    /* Each note is its kind, its source's number, a space, its text and a zero. The number after the last source's
     * stands for the whole list. */
    Array(char) text;
    Digest sum;           /* of the notes' hashes, so that their order among files is free */
    Names hashed_paths;   /* many tiles may name one texture */
    Array(Digest) hashes; /* of those */
    /* Used while recording: */
    struct NoteTaker *takers;
    Names references;
    DeferredError failure; /* set if an error left the notes incomplete */
} Notes;

/* `out` needs freeing even after a failure. */
ScreeResult notes_create(FileList *list, Jobs *jobs, Notes *out);
void notes_free(Notes *notes);

/* Replaces the notes with those in a file. */
ScreeResult notes_read(Notes *notes, const char *path);

/* Computes `sum` anew, from the current contents of the noted files. */
ScreeResult notes_hash(Notes *notes);

Digest notes_entry_key(const Notes *notes, Digest sources_key);
void notes_repeat_warnings(const Notes *notes);
ScreeResult notes_repeat_files(const Notes *notes, ScreeFileWatcher files);

/* Between these two, the list's loggers and watchers take notes. Each note is added to `sum` at once, so that it hashes
 * the files as they were before they were read. */
ScreeResult notes_begin(Notes *notes);
void notes_end(Notes *notes);

#endif
