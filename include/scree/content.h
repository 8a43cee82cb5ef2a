/* Plain descriptions of what a scene holds: meshes, materials, lights and cameras. They follow glTF 2.0: space is
 * right-handed, front faces are counter-clockwise, colours are linear, and UV (0, 0) is an image's top left. */
#ifndef SCREE_CONTENT_H
#define SCREE_CONTENT_H

#include <scree/core.h>

/* A triangle mesh in the caller's arrays, each tightly packed. */
typedef struct ScreeMeshDesc {
    uint32_t vertex_count, triangle_count;
    const float *positions;  /* x, y, z */
    const float *normals;    /* x, y, z; default: generated, with creases kept */
    const float *tangents;   /* x, y, z, and the bitangent's sign; optional */
    const float *uvs[2];     /* u, v; optional */
    const uint8_t *colors;   /* sRGB red, green and blue, and linear alpha; optional */
    const uint32_t *indices; /* three to a triangle; default: the vertices in order */
    uint64_t reserved[16];
} ScreeMeshDesc;

typedef enum ScreeAlphaMode {
    SCREE_ALPHA_OPAQUE,
    SCREE_ALPHA_MASK,
    SCREE_ALPHA_BLEND,
} ScreeAlphaMode;

/* The factors of a metallic-roughness material. Zero is meaningful in all of them, so start from
 * scree_material_default(). */
typedef struct ScreeMaterialDesc {
    float base_color[4];
    float emissive[3];
    float metallic, roughness;
    float normal_scale, occlusion_strength;
    float alpha_cutoff;
    ScreeAlphaMode alpha_mode;
    bool two_sided, unlit;
    uint64_t reserved[16];
} ScreeMaterialDesc;

/* Opaque, one-sided, light grey and fairly rough. */
SCREE_API ScreeMaterialDesc scree_material_default(void);

typedef enum ScreeLightKind {
    SCREE_LIGHT_POINT,
    SCREE_LIGHT_SPOT,
    SCREE_LIGHT_DIRECTIONAL,
} ScreeLightKind;

typedef struct ScreeLightDesc {
    ScreeLightKind kind;
    double position[3];
    double direction[3]; /* in which the light travels */
    float color[3];
    float intensity;                    /* candela, or lux for a directional light */
    float range;                        /* default: unlimited */
    float inner_degrees, outer_degrees; /* of a spot, from its axis */
    uint64_t reserved[4];
} ScreeLightDesc;

/* How a lens bends rays. The models are COLMAP's, and each lists its `distortion` in COLMAP's order; its other models
 * are these with fewer coefficients. docs/cameras.md has the formulas. */
typedef enum ScreeLens {
    SCREE_LENS_PINHOLE,
    SCREE_LENS_OPENCV,                     /* k1, k2, p1, p2, k3, k4, k5, k6 */
    SCREE_LENS_FOV,                        /* omega */
    SCREE_LENS_DIVISION,                   /* k */
    SCREE_LENS_FISHEYE,                    /* k1, k2, k3, k4. This and the rest may see sideways or behind */
    SCREE_LENS_THIN_PRISM_FISHEYE,         /* k1, k2, p1, p2, k3, k4, sx1, sy1 */
    SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE, /* k0 to k5, p0, p1, s0 to s3 */
    SCREE_LENS_EUCM,                       /* alpha, beta */
    SCREE_LENS_EQUIRECTANGULAR,            /* 360 by 180 degrees, whatever the field of view and the pixel aspect */
} ScreeLens;

#define SCREE_MAX_DISTORTION 12

/* scree_cameras_from_calibrations in <scree/poses.h> makes one from focal lengths and a matrix. */
typedef struct ScreeCamera {
    double eye[3], target[3];
    double up[3];         /* default 0, 1, 0 */
    double fov_degrees;   /* vertical; default 60. With a lens: that of a pinhole of the same focal length */
    double ortho_height;  /* above zero: orthographic, and this many units from the bottom to the top */
    double near_distance; /* default: too close to cut anything */
    double far_distance;  /* default: none */
    double shift[2];      /* the view axis's offset from the image's centre, in pixels right and down */
    double pixel_aspect;  /* horizontal focal length over vertical; default 1 */
    uint32_t lens;        /* a ScreeLens */
    float distortion[SCREE_MAX_DISTORTION];
    uint32_t reserved[3];
} ScreeCamera;

#endif
