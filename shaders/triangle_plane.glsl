// The plane of a triangle whose corners are relative to the eye, precise also when one of them is very far away.
#ifndef TRIANGLE_PLANE_GLSL
#define TRIANGLE_PLANE_GLSL

struct TrianglePlane {
    vec3 point;  // the nearest corner
    vec3 normal; // towards the side that sees the corners counter-clockwise, of any length
    // The triangle's smallest height and longest edge, as shares of the distance to the corner opposite that edge.
    float height, long_edge;
};

// The two short edges give the normal, as they are the least parallel.
TrianglePlane triangle_plane(mat3 corners) {
    mat3 edges = mat3(corners[2] - corners[1], corners[0] - corners[2], corners[1] - corners[0]); // opposite each
    vec3 lengths = vec3(length(edges[0]), length(edges[1]), length(edges[2]));
    vec3 distances = vec3(length(corners[0]), length(corners[1]), length(corners[2]));
    float longest = max(max(lengths.x, lengths.y), max(lengths.z, 1e-18));
    float nearest = min(distances.x, min(distances.y, distances.z));
    bool is_first = lengths.x == longest, is_second = lengths.y == longest;
    float apex = max(is_first ? distances.x : is_second ? distances.y : distances.z, 1e-18);
    vec3 from = is_first ? edges[1] : is_second ? edges[2] : edges[0];
    vec3 to = is_first ? edges[2] : is_second ? edges[0] : edges[1];
    vec3 normal = cross(from / longest, to / apex);
    return TrianglePlane(distances.x == nearest   ? corners[0]
                         : distances.y == nearest ? corners[1]
                                                  : corners[2],
                         normal, length(normal), longest / apex);
}

#endif
