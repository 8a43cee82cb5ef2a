#include "import/origin.h"

enum {
    SAMPLE_COUNT = 63,
    /* A model keeps its coordinates unless it lies this many times its own size from zero. */
    FAR_FROM_ZERO = 16,
};

typedef struct Samples {
    double axes[3][SAMPLE_COUNT];
    size_t count;
    Faces faces;
    ByteArray buffer;
} Samples;

static ScreeResult take_samples(const Polygons *polygons, Samples *samples) {
    const BatchPlace *places = polygons->batches.items;
    uint32_t batch = 0, loaded = NO_INDEX;
    for (uint64_t i = 0; i < SAMPLE_COUNT; i++) {
        uint64_t triangle = i * polygons->stored_triangles / SAMPLE_COUNT;
        while (triangle >= places[batch].first_triangle + places[batch].triangle_count)
            batch++;
        if (batch != loaded)
            TRY(polygons_load_faces(polygons, batch, &samples->buffer, &samples->faces));
        loaded = batch;
        uint32_t vertex = samples->faces.indices.items[(triangle - places[batch].first_triangle) * 3 + i % 3];
        uint8_t row[GATHER_MAX_RECORD_BYTES];
        TRY(cleanup_check_index(vertex, polygons->vertices.table.count, polygons->first_index));
        TRY(table_read(&polygons->vertices.table, vertex, 1, row));
        DVec3 point = vertex_rows_point(&polygons->vertices, row);
        samples->axes[0][samples->count] = point.x;
        samples->axes[1][samples->count] = point.y;
        samples->axes[2][samples->count] = point.z;
        samples->count += isfinite(dvec3_dot(point, point)) != 0;
    }
    return SCREE_OK;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static DVec3 round_medians(Samples *samples) {
    size_t count = samples->count;
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        qsort(samples->axes[axis], count, sizeof(double), compare_doubles);
        size = fmax(size, samples->axes[axis][count * 7 / 8] - samples->axes[axis][count / 8]);
    }
    double step = size > 0 ? ldexp(1, ilogb(size)) : 1;
    double origin[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        double median = samples->axes[axis][count / 2];
        if (fabs(median) > FAR_FROM_ZERO * step)
            origin[axis] = median - remainder(median, step);
    }
    return dvec3_load(origin);
}

ScreeResult origin_choose(const Polygons *polygons, DVec3 *out) {
    Samples samples = {0};
    ScreeResult result = take_samples(polygons, &samples);
    faces_free(&samples.faces);
    free(samples.buffer.items);
    *out = samples.count ? round_medians(&samples) : (DVec3){0};
    return result;
}
