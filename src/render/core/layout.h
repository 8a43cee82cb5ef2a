/* The scene and its views as shaders read them. C and GLSL both include this file. */
#ifndef SCREE_RENDER_CORE_LAYOUT_H
#define SCREE_RENDER_CORE_LAYOUT_H

#include "asset/layout.h"

/* Each resource has one binding in set 0, whichever shader uses it. */
#define BIND_VIEWS 0
#define BIND_INSTANCES 1
#define BIND_MESHES 2
#define BIND_LEVELS 3
#define BIND_NODES 4
#define BIND_MATERIALS 5
#define BIND_POOL 6
#define BIND_PAGE_TABLE 7
#define BIND_PAGE_REQUESTS 8
#define BIND_CLUSTER_SETUP 9
#define BIND_LISTS 10
#define BIND_COUNTERS 11
#define BIND_PIXELS 12
#define BIND_HZB 13
#define BIND_LIGHTING 14
#define BIND_INPUT 15 /* these are whatever a single pass reads and writes */
#define BIND_OUTPUT 16
#define BIND_SECOND_OUTPUT 17
#define BIND_COVERAGE 18
#define BIND_IMAGE_INDICES 19 /* for each camera, the index of its image in the output arrays */
#define BIND_SHADOW_CAMERAS 20
#define BIND_MANY_VIEWS 21
#define BIND_LENS_VIEWS 22
#define BIND_DRAW_ROWS 23
#define BIND_DRAW_DEPTH 24
#define BIND_GBUFFER_COLOR 25    /* sRGB base colour, and occlusion */
#define BIND_GBUFFER_NORMAL 26   /* and roughness, which is negative where the surface is unlit */
#define BIND_GBUFFER_EMISSIVE 27 /* what it emits or, if unlit, its colour; and metallic */
#define BIND_SECOND_INPUT 28
#define BIND_LIGHTS 29
#define BIND_SHADOW_MAPS 30
#define BIND_CASCADES 31
#define BIND_LENS_RAYS BIND_LEVELS /* only culling reads levels and nodes, and it reads no rays */
#define BIND_LENS_BOUNDS BIND_NODES
#define BIND_TILE_TABLE BIND_PAGE_TABLE /* shaders that sample virtual textures neither cull nor read the G-buffer */
#define BIND_TILE_FEEDBACK BIND_PAGE_REQUESTS
#define BIND_TILE_POOL BIND_GBUFFER_COLOR
#define BIND_TILE_POOL_SRGB BIND_GBUFFER_NORMAL
#define BIND_TILE_SAMPLER BIND_GBUFFER_EMISSIVE
#define BIND_SHADER_INPUTS BIND_SHADOW_CAMERAS /* of users' material shaders */

/* MAX_UNIFORM_VIEWS is what fits a 64 KiB uniform buffer. With VARIANT_MANY_VIEWS in specialization constant 0, the
 * full tier's shaders read views from a storage buffer instead. */
#define VARIANT_MANY_VIEWS 0x100000U
#define MAX_UNIFORM_VIEWS 192U

#define VARIANT_NO_MAPS 0x2000000U /* in a shader built with OPTIONAL_MAPS: the scene has no textures */

#define MAX_TRAVERSAL_STEPS 4U /* dispatches of the BVH traversal */

/* In the visibility buffer, in place of a triangle id: the draw list drew this pixel. */
#define DRAW_LIST_ID 0xFFFFFFFFU

/* The levels of the hierarchical z-buffer (HZB) have texels of 1 to HZB_TILE pixels a side, so one group can reduce a
 * whole tile. */
#define HZB_TILE 64U
#define HZB_LEVELS 7U
#define HZB_TILE_TEXELS 5464U /* of all levels, rounded up to a multiple of 4 */

#define LINEAR_GROUP 128U /* threads in a group that works through a list */
#define SCREEN_GROUP_X 16U
#define SCREEN_GROUP_Y 8U

/* From the world to clip space. Positions are first made relative to the eye, to keep precision far from the origin. */
SHARED_STRUCT(Projection) {
    vec4 rows[4];
    vec4 eye_high, eye_low; /* their sum is the eye */
};
SHARED_SIZE(Projection, 96)

SHARED_STRUCT(View) {
    Projection now;
    Projection before; /* of the frame that built the HZB */
    /* ray + x * ray_dx + y * ray_dy for pixel position (x, y) is the direction of its ray, scaled to a distance of 1
     * along `forward`; or, if orthographic, the ray's start relative to the eye. */
    vec4 ray, ray_dx, ray_dy;
    vec4 forward;
    U32 width, height; /* 0 in a view that draws nothing, such as an unused shadow cascade */
    U32 is_orthographic;
    float lod_factor; /* pixels per unit at distance 1, over the pixels of error allowed */
    float half_width, half_height;
    float depth_scale, depth_offset; /* depth = scale / distance - offset; if orthographic, offset - scale * distance */
    U32 first_pixel, pitch;          /* its offset and row pitch in the visibility buffer */
    U32 first_texel, tiles_x;        /* the same in the HZB */
    U32 tile_count;
    /* With a lens, `now` only bounds what it sees, `ray` and its steps are those of a pinhole of the same focal
     * lengths, and distances are along the rays. These bound the rays' angle from `forward`, and their length. */
    float cone_cosine, cone_sine, max_distance;
};
SHARED_SIZE(View, 320)

#define INSTANCE_MIRRORED 0x80000000U
/* An instance can hold CLUSTER_ANY_ bits, shifted into this mask. If any is set, they override its clusters' bits. */
#define INSTANCE_FLAGS_SHIFT 7U
#define INSTANCE_FLAGS_MASK 0x70000000U
#define INSTANCE_PARTIAL 0x08000000U /* it draws only some members of a joined mesh */
#define INSTANCE_UNBAKED 0x04000000U /* it draws no cluster that has baked colours */
#define INSTANCE_MESH_MASK 0x03FFFFFFU
#define NO_MESH INSTANCE_MESH_MASK

SHARED_STRUCT(Instance) {
    vec4 rows[3];              /* from the mesh's quantization grid to the world; w: the translation's high part */
    float low_x, low_y, low_z; /* the translation's low part */
    U32 mesh;                  /* or NO_MESH; with the bits above */
};
SHARED_SIZE(Instance, 64)

SHARED_STRUCT(Mesh) {
    float low_x, low_y, low_z; /* its box on the grid */
    U32 first_level;
    float high_x, high_y, high_z;
    U32 level_count;
    U32 first_mesh;
    U32 first_material; /* clusters count members and materials from the start of their asset */
    U32 material_mask;  /* ANDed with a cluster's material: all bits, or 0 to use only the first */
    U32 member;         /* its number in the asset or, for a joined mesh, EVERY_MEMBER */
    U32 owner;          /* of a member: the instance that the joined mesh draws it for, or NO_ID */
    float max_unbaked_error;
    float leaf_width; /* on the grid; 0 unless it is foliage */
    U32 unused_1;
};
SHARED_SIZE(Mesh, 64)

#define EVERY_MEMBER 0xFFFFFFFFU

/* One LOD level of a mesh. BVH traversal starts here when this is the finest level that an instance needs. */
SHARED_STRUCT(Level) {
    vec4 lod_sphere; /* this and `error` are copied from the level's BVH root */
    float error;
    U32 first_entry, entry_count; /* the entry nodes of this level and of all coarser ones */
    U32 page; /* NO_PAGE, unless this and each coarser level is one group; then that group's clusters are the cut */
    U32 first_cluster, cluster_count;
    U32 first_number, last_number; /* of all this level's clusters, counted from the mesh's finest */
};
SHARED_SIZE(Level, 48)

#define PAGE_ABSENT                                                                                                    \
    0xFFFFFFFFU /* in the page table, which otherwise gives a page's place in the pool, in Clusters or Nodes */

/* Streaming feedback: a node that the LOD cut needs raises its page's priority to 1 + PRIORITY_STEPS * log2(its
 * parents' error / the allowed error). */
#define PRIORITY_STEPS 8U
#define MAX_PRIORITY 255U

#define MATERIAL_TWO_SIDED 1U
#define MATERIAL_MASKED 2U
#define MATERIAL_UNLIT 4U
#define MATERIAL_BASE_COLOR_MAP 8U /* these five are in the order of MapKind */
#define MATERIAL_METALLIC_ROUGHNESS_MAP 16U
#define MATERIAL_NORMAL_MAP 32U
#define MATERIAL_OCCLUSION_MAP 64U
#define MATERIAL_EMISSIVE_MAP 128U
#define MATERIAL_ANY_MAP 248U
#define FIRST_CUSTOM_MAP 5U /* after those five; see ScreeMap */
#define MATERIAL_MAP_COUNT 9U
/* The classes that rasterizers can skip; see clusters/raster.h. Both are MATERIAL_MASKED too: where a blended material
 * is drawn as solid, as in shadow maps, it is a mask with a cutoff of MIN_SOLID_ALPHA. */
#define MATERIAL_BLENDED 0x10000U
#define MATERIAL_SHADER_MASK 0x20000U /* a user's shader gives its alpha */
#define MATERIAL_FOLIAGE 0x40000U     /* the cooker found leaves or twigs that have it */
#define MIN_SOLID_ALPHA 0.5F

#define NO_ID 0xFFFFFFFFU /* SCREE_NO_ID */

#define MAP_SECOND_UV_SET 1U
#define MAP_SRGB 2U
#define MAP_REPEATS_U 4U /* an axis that neither repeats nor mirrors is clamped */
#define MAP_REPEATS_V 8U
#define MAP_MIRRORS_U 16U
#define MAP_MIRRORS_V 32U
#define MAP_NEAREST_MAG 64U
#define MAP_NEAREST_MIN 128U
#define MAP_NEAREST_MIP 256U
#define MAP_ANISOTROPIC 512U

SHARED_STRUCT(MaterialMap) {
    vec4 matrix; /* 2x2, by columns; with the offset, it takes a mesh's UVs to the map's */
    float offset_u, offset_v;
    U32 flags;     /* MAP_ bits */
    U32 first_key; /* of its virtual texture's tiles, or 0 if it has no texture; see textures/layout.h */
    U32 width, height;
    U32 last_mip; /* that it may sample */
    U32 grid;     /* bytes, from the lowest: the bits of a column and of a row of tiles at mip 0, and the tail's mip */
};

SHARED_STRUCT(Material) {
    vec4 base_color;
    float emissive_r, emissive_g, emissive_b;
    U32 flags;
    float metallic, roughness;
    float normal_scale, occlusion_strength;
    float alpha_cutoff;
    U32 shader; /* its index among the scene's MaterialShaders; 0 is Scree's own */
    U32 unused_1, unused_2;
    MaterialMap maps[MATERIAL_MAP_COUNT];
    vec4 parameters[4]; /* for its shader */
};
SHARED_SIZE(Material, 560)

/* The texture of inputs for users' shaders has rows of this many uvec4s. The first has the time, and the number of
 * texels for each instance. Those follow: its data and, if there are four, the rows from its grid to its mesh's space.
 */
#define SHADER_INPUT_ROW 4096U

#endif
