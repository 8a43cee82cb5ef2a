/* Hands out runs of consecutive numbers, such as places in a table, and takes them back for reuse. */
#ifndef SCREE_BASE_RANGES_H
#define SCREE_BASE_RANGES_H

#include "base/memory.h"

typedef struct Range {
    uint32_t first, count;
} Range;

/* All zero is empty. */
typedef struct Ranges {
    Array(Range) gaps;
    uint32_t end;    /* past the highest number in use */
    size_t taken;    /* ranges that have yet to come back */
    bool needs_tidy; /* gaps may be out of order, or touch */
} Ranges;

/* Makes room so that the next `range_count` takes cannot fail. Giving back never does. */
ScreeResult ranges_reserve(Ranges *ranges, size_t range_count);

/* Fills a gap if one is large enough, and otherwise moves the end, which the caller keeps within 32 bits. */
Range ranges_take(Ranges *ranges, uint32_t count);

/* The same, but an empty range if the end would pass `limit`. */
Range ranges_take_below(Ranges *ranges, uint32_t count, uint64_t limit);

/* `range` is just as it was taken. */
void ranges_give(Ranges *ranges, Range range);
void ranges_free(Ranges *ranges);

#endif
