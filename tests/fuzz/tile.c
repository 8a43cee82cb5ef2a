/* Decodes an input as one stored texture tile, which a checksum guards in a file. Its first two bytes give the size. */
#include "asset/tile_codec.h"
#include "target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    was_accepted = false;
    if (size < 3)
        return 0;
    Texels tile = {.width = 1 + bytes[0] % STORED_TILE_SIZE, .height = 1 + bytes[1] % STORED_TILE_SIZE};
    tile.row_bytes = (size_t)tile.width * 4;
    Texels again = tile;
    tile.rgba = malloc(tile.row_bytes * tile.height);
    again.rgba = malloc(tile.row_bytes * tile.height);
    was_accepted = succeeded(tile_decode((Bytes){bytes + 2, size - 2}, tile));
    if (was_accepted) {
        ByteArray stored;
        EXPECT(succeeded(tile_encode_lossless(tile, &stored)) && stored.count <= TILE_MAX_STORED_BYTES);
        EXPECT(succeeded(tile_decode((Bytes){stored.items, stored.count}, again)));
        EXPECT(memcmp(tile.rgba, again.rgba, tile.row_bytes * tile.height) == 0);
        free(stored.items);
    }
    free(tile.rgba);
    free(again.rgba);
    return 0;
}
