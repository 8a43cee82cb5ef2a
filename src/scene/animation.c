#include "scene/animation.h"

#include "base/compare.h"
#include "scene/simd.h"

#include <string.h>

static int compare_timelines(const AssetChannel *a, const AssetChannel *b) {
    if (a->key_count != b->key_count)
        return compare_u32(&a->key_count, &b->key_count);
    if (a->interpolation != b->interpolation)
        return (int)a->interpolation - (int)b->interpolation;
    return memcmp(a->times, b->times, a->key_count * sizeof *a->times);
}

static int compare_tracks(const void *left, const void *right) {
    const Track *a = left, *b = right;
    int order = compare_timelines(a->channel, b->channel);
    return order ? order : (a->target > b->target) - (a->target < b->target);
}

void clip_order_tracks(Clip *clip) {
    qsort(clip->tracks, clip->track_count, sizeof *clip->tracks, compare_tracks);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        Track *track = &clip->tracks[i];
        const AssetChannel *channel = track->channel;
        track->values = channel->values;
        track->kind = channel->path == CHANNEL_ROTATION ? TRACK_ROTATION : TRACK_VECTOR;
        if (channel->interpolation == INTERPOLATION_CUBIC || channel->path == CHANNEL_WEIGHTS)
            track->kind = TRACK_GENERAL;
        track->starts_timeline = i == 0 || compare_timelines(track[-1].channel, channel) != 0;
    }
}

/* The keys around a time. They are the same key where the value rests. */
typedef struct Span {
    size_t from, to;
    double t, duration;
    bool has_next; /* a key after both */
} Span;

SIMD_INLINE Span find_span(const AssetChannel *channel, double seconds) {
    size_t key = 0; /* the last at or before the time, or the first */
    for (size_t count = channel->key_count; count > 1; count -= count / 2)
        key = channel->times[key + count / 2] <= (float)seconds ? key + count / 2 : key;
    double elapsed = seconds - channel->times[key];
    if (channel->interpolation == INTERPOLATION_STEP || key + 1 == channel->key_count || elapsed <= 0)
        return (Span){.from = key, .to = key, .has_next = key + 1 < channel->key_count};
    double duration = (double)channel->times[key + 1] - channel->times[key];
    return (Span){key, key + 1, elapsed / duration, duration, key + 2 < channel->key_count};
}

/* A cubic Hermite spline. A key's out-tangent is stored after its value, and its in-tangent before. */
SIMD_INLINE void hermite(const AssetChannel *channel, Span span, double *out) {
    size_t width = channel->width;
    const float *from = channel->values + (3 * span.from + 1) * width,
                *to = channel->values + (3 * span.to + 1) * width;
    const float *out_tangent = from + width, *in_tangent = to - width;
    double t = span.t, rest = 1 - t, to_weight = t * t * (3 - 2 * t);
    for (size_t i = 0; i < width; i++)
        out[i] = (1 - to_weight) * from[i] + to_weight * to[i] +
                 span.duration * t * rest * (rest * out_tangent[i] - t * in_tangent[i]);
}

SIMD_INLINE void lerp(const AssetChannel *channel, Span span, double *out) {
    const float *from = channel->values + span.from * channel->width, *to = channel->values + span.to * channel->width;
    for (size_t i = 0; i < channel->width; i++)
        out[i] = (1 - span.t) * from[i] + span.t * to[i];
}

/* The fourth lane is padding. It comes from the next key if there is one, which makes a single load. */
SIMD_INLINE Double4 load_vector(const float *xyz, bool has_next) {
    return has_next ? double4_widen(*(const Float4 *)xyz) : (Double4){xyz[0], xyz[1], xyz[2], 0};
}

enum {
    SLERP_LANES = 4
};

/* Rotations that wait to be interpolated together. */
typedef struct Slerps {
    Double4 from[SLERP_LANES], to[SLERP_LANES];
    double t[SLERP_LANES];
    double *out[SLERP_LANES];
} Slerps;

/* sin(t a) / sin(a), for t and 1 - t, as a power series in x = cos(a) - 1 whose terms at least halve: Eberly, "A Fast
 * and Accurate Algorithm for Computing SLERP" (2011). */
typedef struct SlerpSeries {
    Double4 x, t[2], terms[2], sums[2];
} SlerpSeries;

SIMD_INLINE void add_term(SlerpSeries *series, double i) {
    Double4 step = series->x * (1 / (i * (2 * i + 1)));
    for (int end = 0; end < 2; end++) {
        series->terms[end] *= (series->t[end] * series->t[end] - i * i) * step;
        series->sums[end] += series->terms[end];
    }
}

/* Spherical linear interpolation along the shorter arc, up to a common factor. Four terms are as exact as doubles for
 * keys that are a frame apart; wider arcs take more. */
SIMD_INLINE void slerp(const Slerps *slerps) {
    Double4 from_squared = double4_dots(slerps->from, slerps->from), dot = double4_dots(slerps->from, slerps->to);
    Double4 inverse_lengths = double4_inverse_sqrt(from_squared * double4_dots(slerps->to, slerps->to));
    Double4 x = double4_flip(dot, dot) * inverse_lengths - 1;
    Double4 t = {slerps->t[0], slerps->t[1], slerps->t[2], slerps->t[3]};
    SlerpSeries series = {x, {1 - t, t}, {1 - t, t}, {1 - t, t}};
    int term = 1;
#pragma GCC unroll 4
    for (; term <= 4; term++)
        add_term(&series, term);
    double ratio = -0.5 * MIN(MIN(x[0], x[1]), MIN(x[2], x[3]));
    double next = (ratio * ratio) * (ratio * ratio) * ratio; /* no less than the next term */
    for (; next > 1e-14; term++) {
        add_term(&series, term);
        next *= ratio;
    }
    Double4 from_weight = series.sums[0];
    Double4 to_weight = double4_flip(series.sums[1] * from_squared * inverse_lengths, dot);
    for (int lane = 0; lane < SLERP_LANES; lane++)
        *(Double4 *)slerps->out[lane] = slerps->from[lane] * from_weight[lane] + slerps->to[lane] * to_weight[lane];
}

SIMD_INLINE void sample(const Clip *clip, double seconds, double *out) {
    Slerps slerps;
    uint32_t waiting = 0;
    Span span = {0};
    for (const Track *track = clip->tracks, *end = track + clip->track_count; track < end; track++) {
        if (track->starts_timeline)
            span = find_span(track->channel, seconds);
        double *target = out + track->target;
        if (track->kind == TRACK_VECTOR) {
            *(Double4 *)target = load_vector(track->values + 3 * span.from, span.has_next) * (1 - span.t) +
                                 load_vector(track->values + 3 * span.to, span.has_next) * span.t;
        } else if (track->kind == TRACK_ROTATION) {
            slerps.from[waiting] = double4_widen(((const Float4 *)track->values)[span.from]);
            slerps.to[waiting] = double4_widen(((const Float4 *)track->values)[span.to]);
            slerps.t[waiting] = span.t;
            slerps.out[waiting] = target;
            waiting = (waiting + 1) % SLERP_LANES;
            if (!waiting)
                slerp(&slerps);
        } else if (track->channel->interpolation == INTERPOLATION_CUBIC) {
            hermite(track->channel, span, target);
        } else {
            lerp(track->channel, span, target);
        }
    }
    if (!waiting)
        return;
    for (uint32_t lane = waiting; lane < SLERP_LANES; lane++) { /* spare lanes repeat the first */
        slerps.from[lane] = slerps.from[0];
        slerps.to[lane] = slerps.to[0];
        slerps.t[lane] = slerps.t[0];
        slerps.out[lane] = slerps.out[0];
    }
    slerp(&slerps);
}

SIMD_FUNCTION(clip_sample, sample, (const Clip *clip, double seconds, double *out), (clip, seconds, out))

double animation_seconds(const AssetAnimation *animation) {
    double seconds = 0;
    for (uint32_t i = 0; i < animation->channel_count; i++)
        seconds = fmax(seconds, animation->channels[i].times[animation->channels[i].key_count - 1]);
    return seconds;
}
