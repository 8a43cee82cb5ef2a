/* What every part of Scree shares: results, warnings and transforms.
 *
 * Conventions of the whole API:
 * - Errors. A function that can fail returns a ScreeResult, and on failure leaves its outputs zero and its objects
 *   usable. Calls that record commands or declare passes return none: their list or graph keeps the first error.
 * - Pointers must not be NULL, unless their comment says so. Paths and names are UTF-8.
 * - Descriptors. Zero means the default. They, and what they point at, are read only during the call, unless their
 *   comment says otherwise. A callback and its `user` are kept for as long as the object that they were given to.
 * - Growth. A struct that ends in `reserved` gets its new fields there, and so keeps its size. Leave those words zero,
 *   as any initializer does; the call fails otherwise. Other structs never change. Enums may gain values.
 * - Ownership. Whoever creates or opens an object destroys it; what is added to a scene or inserted into a table goes
 *   with that at the latest. Handles are small values, zero means none, and a stale one is an error. Destroying or
 *   removing NULL or a zero handle does nothing.
 * - Threads. An object is used by one thread at a time, unless its header says otherwise. A callback must not use the
 *   object that calls it, except as its comment says.
 * - Forks. A child may go on using assets, scenes and poses that no other thread was using. Devices, job systems and
 *   all that is made with them stay the parent's: in the child their calls fail, and destroying them frees nothing. */
#ifndef SCREE_CORE_H
#define SCREE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCREE_VERSION "0.2.0" /* of these headers */

#ifdef __cplusplus
#define SCREE_LINKAGE extern "C"
#else
#define SCREE_LINKAGE
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define SCREE_API SCREE_LINKAGE __attribute__((visibility("default")))
#else
#define SCREE_API SCREE_LINKAGE
#endif

typedef enum ScreeResult {
    SCREE_OK,
    SCREE_ERROR_ARGUMENT,     /* the caller broke a documented rule */
    SCREE_ERROR_STALE_HANDLE, /* the handle's object was destroyed, or never existed */
    SCREE_ERROR_MEMORY,       /* host or GPU memory ran out */
    SCREE_ERROR_LIMIT,        /* past a limit of Scree or of the device */
    SCREE_ERROR_IO,           /* a file could not be opened, read or written */
    SCREE_ERROR_FORMAT,       /* a file's content is wrong */
    SCREE_ERROR_UNSUPPORTED,  /* valid, but not something that Scree or the device can do */
    SCREE_ERROR_DEVICE,       /* the graphics API failed, or its validation objected */
    SCREE_ERROR_DEVICE_LOST,  /* destroy the device and all that is on it, and make another; scenes stay valid */
    SCREE_ERROR_CANCELLED,    /* a progress function returned false */
} ScreeResult;

/* One line that names the cause of the calling thread's last failure. Valid until that thread's next failure. */
SCREE_API const char *scree_error_message(void);

/* Receives warnings, one line each, possibly on a worker thread. The library itself never prints. */
typedef struct ScreeLogger {
    void (*warn)(void *user, const char *message);
    void *user;
} ScreeLogger;

/* Receives the path of each file that an input references, whether or not it exists or is read, so that a program can
 * avoid overwriting it. A path may come more than once. */
typedef struct ScreeFileWatcher {
    void (*named)(void *user, const char *path);
    void *user;
} ScreeFileWatcher;

/* A file's content that does not come from a path: a block of memory, or a function that reads it. */
typedef struct ScreeInput {
    uint64_t size_bytes;
    const void *bytes; /* not copied, so it must not change until `release` */
    /* Used if `bytes` is NULL. Fills `bytes` from `offset` on, never past the end, or returns false. It is called on
     * worker threads, several at once, and may block. */
    bool (*read)(void *user, uint64_t offset, void *bytes, size_t size);
    /* Optional. Called once, on any thread, when Scree has no more use for the content; also if opening fails. */
    void (*release)(void *user);
    void *user;
    uint64_t reserved[3];
} ScreeInput;

/* Stands in for the file system. `open` fills in the content at `path`, or returns false if there is none. It may be
 * called on several threads at once, and more than once for a path. */
typedef struct ScreeFileProvider {
    bool (*open)(void *user, const char *path, ScreeInput *out);
    void *user;
} ScreeFileProvider;

/* What a texture shows beyond its edges. */
typedef enum ScreeWrap {
    SCREE_WRAP_REPEAT,
    SCREE_WRAP_CLAMP,
    SCREE_WRAP_MIRROR,
} ScreeWrap;

/* An affine transform in doubles, so that survey coordinates stay exact: the first three rows of a 4x4 matrix that
 * multiplies column vectors. rows[i][3] is the translation. */
typedef struct ScreeTransform {
    double rows[3][4];
} ScreeTransform;

/* Scales, then rotates by a quaternion (x, y, z, w), then translates. NULL leaves that step out. */
SCREE_API ScreeTransform scree_transform_compose(const double translation[3], const double rotation[4],
                                                 const double scale[3]);

#endif
