/* Cuts text into pieces of whole lines, for several threads to parse. What a reader makes of them must not depend on
 * where they end, or on how many it takes at a time. */
#ifndef SCREE_IMPORT_PIECES_H
#define SCREE_IMPORT_PIECES_H

#include "import/window.h"

enum {
    PIECE_BYTES = 1 << 18, /* and on to the end of a line */
    MAX_PIECES = 64
};

/* How many to take at a time, for the threads and the working memory. */
uint32_t pieces_at_once(const Workspace *workspace);

/* Gives up to `max_count` pieces from the window's position on, without advancing it, and none only at the end of the
 * file. None ends at a line that a backslash continues. They last until the window moves. */
ScreeResult pieces_peek(Window *window, uint32_t max_count, Text *pieces, uint32_t *count);

#endif
