#include "render/core/transfers.h"

#include <string.h>

typedef enum TransferKind {
    TRANSFER_UPLOAD,
    TRANSFER_CLEAR,
    TRANSFER_COPY,
    TRANSFER_COPY_FROM_TEXTURE,
    TRANSFER_COPY_TO_TEXTURE, /* this and the rest write a texture */
    TRANSFER_UPLOAD_TEXELS,
    TRANSFER_COPY_TEXELS,
} TransferKind;

typedef struct Transfer {
    TransferKind kind;
    ScreeResource to, from;
    uint64_t offset, from_offset, size;
    ScreeRect rect;
    uint32_t layer;
    const void *bytes;
    struct Transfer *earlier;
} Transfer;

/* transfers_begin returns NULL if the graph runs out of memory. The graph reports that error itself. */
struct Transfers {
    ScreeGraph *graph;
    ScreePass pass;
    Transfer *latest;
};

static ScreeTextureRegion region_of(ScreeGraph *graph, const Transfer *transfer, ScreeResource texture) {
    return (ScreeTextureRegion){scree_pass_texture(graph, texture), .layer = transfer->layer, .rect = transfer->rect};
}

static void record_transfer(ScreeGraph *graph, ScreeCommands *commands, const Transfer *transfer) {
    bool writes_texture = transfer->kind >= TRANSFER_COPY_TO_TEXTURE;
    ScreeBuffer to = writes_texture ? (ScreeBuffer){0} : scree_pass_buffer(graph, transfer->to);
    ScreeTextureRegion region = writes_texture ? region_of(graph, transfer, transfer->to) : (ScreeTextureRegion){0};
    ScreeTextureRegion source;
    switch (transfer->kind) {
    case TRANSFER_UPLOAD:
        scree_cmd_upload_buffer(commands, to, transfer->offset, transfer->bytes, transfer->size);
        break;
    case TRANSFER_CLEAR:
        scree_cmd_fill_buffer(commands, to, transfer->offset, transfer->size, 0);
        break;
    case TRANSFER_COPY:
        scree_cmd_copy_buffer(commands, to, transfer->offset, scree_pass_buffer(graph, transfer->from),
                              transfer->from_offset, transfer->size);
        break;
    case TRANSFER_COPY_FROM_TEXTURE:
        source = region_of(graph, transfer, transfer->from);
        scree_cmd_copy_texture_to_buffer(commands, to, 0, &source);
        break;
    case TRANSFER_COPY_TO_TEXTURE:
        scree_cmd_copy_buffer_to_texture(commands, &region, scree_pass_buffer(graph, transfer->from), 0);
        break;
    case TRANSFER_UPLOAD_TEXELS:
        scree_cmd_upload_texture(commands, &region, transfer->bytes);
        break;
    case TRANSFER_COPY_TEXELS:
        source = region_of(graph, transfer, transfer->from);
        scree_cmd_copy_texture(commands, &region, &source);
        break;
    }
}

static ScreeResult record_transfers(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    for (const Transfer *transfer = ((const Transfers *)user)->latest; transfer; transfer = transfer->earlier)
        record_transfer(graph, commands, transfer);
    return SCREE_OK;
}

Transfers *transfers_begin(PassBuilder *builder, const char *name) {
    Transfers *transfers = scree_graph_allocate(builder->graph, sizeof *transfers);
    if (transfers) {
        ScreePassDesc desc = {.name = name, .section = builder->section, .record = record_transfers, .user = transfers};
        *transfers = (Transfers){.graph = builder->graph, .pass = scree_graph_add_pass(builder->graph, &desc)};
    }
    return transfers;
}

static bool has_written(const Transfers *transfers, ScreeResource version) {
    for (const Transfer *transfer = transfers->latest; transfer; transfer = transfer->earlier)
        if (transfer->to.id == version.id)
            return true;
    return false;
}

static void add_transfer(Transfers *transfers, ScreeResource *to, Transfer transfer) {
    Transfer *added = transfers ? scree_graph_allocate(transfers->graph, sizeof *added) : NULL;
    if (!added)
        return;
    if (transfer.from.id)
        scree_pass_read(transfers->graph, transfers->pass, transfer.from, SCREE_ACCESS_COPY_READ);
    if (!has_written(transfers, *to))
        *to = scree_pass_write(transfers->graph, transfers->pass, *to, SCREE_ACCESS_COPY_WRITE);
    transfer.to = *to;
    transfer.earlier = transfers->latest;
    *added = transfer;
    transfers->latest = added;
}

void transfers_upload(Transfers *transfers, ScreeResource *to, uint64_t offset, const void *bytes, uint64_t size) {
    add_transfer(transfers, to, (Transfer){TRANSFER_UPLOAD, .offset = offset, .size = size, .bytes = bytes});
}

void transfers_clear(Transfers *transfers, ScreeResource *buffer) {
    transfers_clear_range(transfers, buffer, 0, 0);
}

void transfers_clear_range(Transfers *transfers, ScreeResource *buffer, uint64_t offset, uint64_t size) {
    add_transfer(transfers, buffer, (Transfer){TRANSFER_CLEAR, .offset = offset, .size = size});
}

void transfers_copy(Transfers *transfers, ScreeResource *to, uint64_t offset, ScreeResource from, uint64_t from_offset,
                    uint64_t size) {
    add_transfer(transfers, to,
                 (Transfer){TRANSFER_COPY, .from = from, .offset = offset, .from_offset = from_offset, .size = size});
}

void transfers_copy_to_texture(Transfers *transfers, ScreeResource *to, ScreeRect rect, ScreeResource from) {
    add_transfer(transfers, to, (Transfer){TRANSFER_COPY_TO_TEXTURE, .from = from, .rect = rect});
}

void transfers_copy_from_texture(Transfers *transfers, ScreeResource *to, ScreeResource from) {
    add_transfer(transfers, to, (Transfer){TRANSFER_COPY_FROM_TEXTURE, .from = from});
}

void transfers_upload_texels(Transfers *transfers, ScreeResource *to, uint32_t layer, ScreeRect rect,
                             const void *texels) {
    add_transfer(transfers, to, (Transfer){TRANSFER_UPLOAD_TEXELS, .rect = rect, .layer = layer, .bytes = texels});
}

void transfers_copy_texels(Transfers *transfers, ScreeResource *to, uint32_t layer, ScreeRect rect,
                           ScreeResource from) {
    add_transfer(transfers, to, (Transfer){TRANSFER_COPY_TEXELS, .from = from, .rect = rect, .layer = layer});
}

ScreeResource transfers_constants(Transfers *transfers, const char *name, const void *bytes, size_t size) {
    void *copy = transfers ? scree_graph_allocate(transfers->graph, size) : NULL;
    if (!copy)
        return (ScreeResource){0};
    ScreeResource buffer = scree_graph_buffer(transfers->graph, &(ScreeBufferDesc){.name = name, .size_bytes = size});
    transfers_upload(transfers, &buffer, 0, memcpy(copy, bytes, size), size);
    return buffer;
}
