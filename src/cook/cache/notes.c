#include "cook/cache/notes.h"

#include "import/companion.h"

#include <stdio.h>

enum {
    NOTE_FILE = 'f',    /* its path is absolute, or starts in the source's folder */
    NOTE_MENTION = 'm', /* likewise, but the file is not read */
    NOTE_WARNING = 'w',
    NOTE_MAX_BYTES = PATH_MAX_BYTES + 32,
};

typedef struct Note {
    char kind; /* 0 if it is damaged */
    size_t source;
    const char *text;
} Note;

typedef struct NoteTaker {
    Notes *notes;
    size_t source;
    ScreeLogger logger; /* the one that it stands in for */
    SourceWatcher watcher;
} NoteTaker;

static Note parse(const Notes *notes, const char *line) {
    char *end = NULL;
    size_t source = *line ? strtoul(line + 1, &end, 10) : 0, count = notes->list->sources.count;
    bool is_valid = end && *end == ' ' && (source < count || (source == count && *line == NOTE_WARNING));
    return is_valid ? (Note){*line, source, end + 1} : (Note){0};
}

static size_t next_note(const Notes *notes, size_t at) {
    return at + strlen(notes->text.items + at) + 1;
}

static ScreeLogger *logger_of(const Notes *notes, size_t source) {
    FileList *list = notes->list;
    return source < list->sources.count ? &list->sources.items[source].logger : &list->logger;
}

/* The path of a noted file, in the letter case that it has now. */
static ScreeResult spell_path(const Notes *notes, Note note, char path[PATH_MAX_BYTES]) {
    const char *source_path = notes->list->sources.items[note.source].path;
    int folder_length = *note.text == '/' ? 0 : (int)path_folder_length(source_path);
    if (snprintf(path, PATH_MAX_BYTES, "%.*s%s", folder_length, source_path, note.text) >= PATH_MAX_BYTES)
        return FAIL(SCREE_ERROR_LIMIT, "a path in it is too long");
    return companion_spell(source_path, path);
}

/* ---- Hashing ---- */

static ScreeResult remember_hash(Notes *notes, const char *resolved, Digest hash) {
    uint32_t number = 0;
    TRY(ARRAY_RESERVE(notes->hashes, notes->hashes.count + 1));
    TRY(names_add(&notes->hashed_paths, text_of(resolved), &number));
    if (number == notes->hashes.count)
        notes->hashes.items[notes->hashes.count++] = hash;
    return SCREE_OK;
}

static ScreeResult add_content(Notes *notes, const char *resolved, Digest *key) {
    lock_acquire(notes->lock);
    uint32_t number = names_find(&notes->hashed_paths, text_of(resolved));
    Digest hash = number == NO_INDEX ? (Digest){0} : notes->hashes.items[number];
    lock_release(notes->lock);
    if (number == NO_INDEX) {
        TRY(digest_add_file(&hash, notes->jobs, resolved));
        lock_acquire(notes->lock);
        ScreeResult result = remember_hash(notes, resolved, hash);
        lock_release(notes->lock);
        TRY(result);
    }
    digest_add(key, &hash, sizeof hash);
    return SCREE_OK;
}

/* A file outside the root is not read, and gives another key than the same file inside a wider root. */
static ScreeResult add_file(Notes *notes, Note note, Digest *key) {
    const ModelFile *source = &notes->list->sources.items[note.source];
    bool is_absolute = *note.text == '/';
    char path[PATH_MAX_BYTES];
    TRY(spell_path(notes, note, path));
    Location location;
    ScreeResult result = root_locate(source->path, source->root, path, &location);
    if (result == SCREE_OK) {
        digest_add_text(key, path + (is_absolute ? 0 : path_folder_length(source->path)));
        result = add_content(notes, location.resolved, key);
    }
    if (result == SCREE_ERROR_IO)
        digest_add_text(key, scree_error_message());
    else if (is_absolute) /* files beside this one would not move with the source */
        digest_add(key, source->path, path_folder_length(source->path));
    return result == SCREE_ERROR_IO ? SCREE_OK : result;
}

static ScreeResult add_to_sum(Notes *notes, const char *line) {
    Digest hash = {0};
    Note note = parse(notes, line);
    digest_add_text(&hash, line);
    if (note.kind == NOTE_FILE)
        TRY(add_file(notes, note, &hash));
    lock_acquire(notes->lock);
    notes->sum = (Digest){notes->sum.low + hash.low, notes->sum.high + hash.high};
    lock_release(notes->lock);
    return SCREE_OK;
}

static void forget_hashes(Notes *notes) {
    names_free(&notes->hashed_paths);
    notes->hashed_paths = (Names){0};
    notes->hashes.count = 0;
    notes->sum = (Digest){0};
}

typedef struct Hasher {
    Notes *notes;
    Array(size_t) starts;
} Hasher;

static ScreeResult hash_note(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Hasher *hasher = user;
    return add_to_sum(hasher->notes, hasher->notes->text.items + hasher->starts.items[index]);
}

ScreeResult notes_hash(Notes *notes) {
    forget_hashes(notes);
    Hasher hasher = {.notes = notes};
    ScreeResult result = SCREE_OK;
    for (size_t at = 0; at < notes->text.count && result == SCREE_OK; at = next_note(notes, at))
        result = ARRAY_PUSH(hasher.starts, at);
    if (result == SCREE_OK)
        result = jobs_for(notes->jobs, (uint32_t)hasher.starts.count, hash_note, &hasher);
    free(hasher.starts.items);
    return result;
}

Digest notes_entry_key(const Notes *notes, Digest sources_key) {
    digest_add(&sources_key, &notes->sum, sizeof notes->sum);
    return sources_key;
}

/* ---- Repeating ---- */

void notes_repeat_warnings(const Notes *notes) {
    for (size_t at = 0; at < notes->text.count; at = next_note(notes, at)) {
        Note note = parse(notes, notes->text.items + at);
        if (note.kind == NOTE_WARNING)
            log_warning(logger_of(notes, note.source), "%s", note.text);
    }
}

ScreeResult notes_repeat_files(const Notes *notes, ScreeFileWatcher files) {
    for (size_t at = 0; files.named && at < notes->text.count; at = next_note(notes, at)) {
        char path[PATH_MAX_BYTES];
        Note note = parse(notes, notes->text.items + at);
        if (note.kind != NOTE_FILE && note.kind != NOTE_MENTION)
            continue;
        TRY(spell_path(notes, note, path));
        files.named(files.user, path);
    }
    return SCREE_OK;
}

static ScreeResult read_text(Notes *notes, const FileReader *file) {
    size_t size = file_reader_size(file);
    TRY(ARRAY_RESERVE(notes->text, size + 1));
    notes->text.items[size] = 0;
    notes->text.count = size;
    return file_reader_read(file, 0, notes->text.items, size);
}

ScreeResult notes_read(Notes *notes, const char *path) {
    FileReader *file = NULL;
    TRY(file_reader_open(path, &file));
    ScreeResult result = read_text(notes, file);
    file_reader_close(file);
    return result;
}

/* ---- Recording ---- */

/* A source's reference is noted once, but a warning as often as it comes. */
static ScreeResult append(Notes *notes, const char *line, bool *is_new) {
    size_t size = strlen(line) + 1, known = notes->references.list.count;
    uint32_t number = NO_INDEX;
    if (*line != NOTE_WARNING)
        TRY(names_add(&notes->references, text_of(line), &number));
    if (number < known)
        return SCREE_OK;
    TRY(ARRAY_RESERVE(notes->text, notes->text.count + size));
    memcpy(notes->text.items + notes->text.count, line, size);
    notes->text.count += size;
    *is_new = true;
    return SCREE_OK;
}

static void take_note(const NoteTaker *taker, char kind, const char *text) {
    Notes *notes = taker->notes;
    char line[NOTE_MAX_BYTES];
    bool is_new = false;
    snprintf(line, sizeof line, "%c%zu %s", kind, taker->source, text);
    lock_acquire(notes->lock);
    error_defer(&notes->failure, append(notes, line, &is_new));
    lock_release(notes->lock);
    ScreeResult result = is_new ? add_to_sum(notes, line) : SCREE_OK;
    lock_acquire(notes->lock);
    error_defer(&notes->failure, result);
    lock_release(notes->lock);
}

static void note_warning(void *user, const char *message) {
    const NoteTaker *taker = user;
    log_warning(&taker->logger, "%s", message);
    take_note(taker, NOTE_WARNING, message);
}

static void note_file(void *user, const char *path, bool is_absolute, ReferenceUse use) {
    const NoteTaker *taker = user;
    const char *source_path = taker->notes->list->sources.items[taker->source].path;
    size_t folder_length = path_folder_length(source_path);
    bool is_beside = !is_absolute && strncmp(path, source_path, folder_length) == 0;
    take_note(taker, use == REFERENCE_READ ? NOTE_FILE : NOTE_MENTION, is_beside ? path + folder_length : path);
}

ScreeResult notes_begin(Notes *notes) {
    ModelFiles *sources = &notes->list->sources;
    TRY(ALLOCATE(notes->takers, sources->count + 1));
    notes->text.count = 0;
    forget_hashes(notes);
    for (size_t i = 0; i <= sources->count; i++) {
        NoteTaker *taker = &notes->takers[i];
        *taker = (NoteTaker){notes, i, *logger_of(notes, i), {note_file, taker}};
        *logger_of(notes, i) = (ScreeLogger){note_warning, taker};
        if (i < sources->count)
            sources->items[i].watcher = &taker->watcher;
    }
    return SCREE_OK;
}

void notes_end(Notes *notes) {
    ModelFiles *sources = &notes->list->sources;
    for (size_t i = 0; i <= sources->count; i++)
        *logger_of(notes, i) = notes->takers[i].logger;
    for (size_t i = 0; i < sources->count; i++)
        sources->items[i].watcher = NULL;
}

ScreeResult notes_create(FileList *list, Jobs *jobs, Notes *out) {
    *out = (Notes){.list = list, .jobs = jobs};
    return lock_create(&out->lock);
}

void notes_free(Notes *notes) {
    free(notes->text.items);
    free(notes->hashes.items);
    free(notes->takers);
    names_free(&notes->hashed_paths);
    names_free(&notes->references);
    lock_destroy(notes->lock);
}
