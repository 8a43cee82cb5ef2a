/* The memory that a read takes for what cannot be streamed, and the tapes that hold decoded data in its place. */
#include "import/gltf/gltf.h"

ScreeResult gltf_hold(Gltf *gltf, uint64_t bytes, const char *what) {
    gltf->held_bytes += bytes;
    return gltf_borrow(gltf, 0, what);
}

ScreeResult gltf_borrow(Gltf *gltf, double bytes, const char *what) {
    ScreeResult result =
        workspace_require(gltf->request->workspace, gltf->held_bytes + (uint64_t)fmin(bytes, 0x1p60), what);
    gltf->lacks_memory |= result != SCREE_OK;
    return result;
}

ScreeResult gltf_load(Gltf *gltf, Extent extent, const char *what, uint8_t **out) {
    *out = NULL;
    TRY(gltf_borrow(gltf, (double)extent.size, what));
    TRY(ALLOCATE(*out, extent.size));
    TRY(extent_read(&extent, 0, *out, extent.size));
    return reader_advance(gltf->request, extent.size);
}

ScreeResult gltf_add_tape(Gltf *gltf, Tape **out) {
    TRY(ARRAY_PUSH(gltf->tapes, (Tape){.spill = gltf->request->workspace->scratch}));
    *out = &gltf->tapes.items[gltf->tapes.count - 1];
    return SCREE_OK;
}

ScreeResult gltf_spill(Gltf *gltf, const void *bytes, size_t size, uint32_t record_bytes, Table *out) {
    Tape *tape = NULL;
    TRY(gltf_add_tape(gltf, &tape));
    TRY(tape_append(tape, bytes, size));
    return tape_finish(tape, record_bytes, out);
}
