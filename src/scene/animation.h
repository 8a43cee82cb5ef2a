/* Keyframes, interpolated as glTF 2.0 says in its appendix C. */
#ifndef SCREE_SCENE_ANIMATION_H
#define SCREE_SCENE_ANIMATION_H

#include "asset/description.h"

typedef enum TrackKind {
    TRACK_VECTOR,   /* linear or step, of three numbers */
    TRACK_ROTATION, /* linear or step */
    TRACK_GENERAL,
} TrackKind;

/* A channel, and where its samples go. */
typedef struct Track {
    const AssetChannel *channel;
    size_t target; /* the index of its first number in the output */
    /* From clip_order_tracks. */
    const float *values;
    TrackKind kind;
    bool starts_timeline; /* its times or its interpolation differ from those of the track before */
} Track;

/* An animation, ready for sampling. */
typedef struct Clip {
    Track *tracks;
    uint32_t track_count;
} Clip;

/* The last step of making a clip: groups the tracks that have equal times, which are then searched once. */
void clip_order_tracks(Clip *clip);

/* Writes each track's numbers, and perhaps one of padding after a translation or a scale. A rotation may be of any
 * length. */
void clip_sample(const Clip *clip, double seconds, double *out);

double animation_seconds(const AssetAnimation *animation);

#endif
