// Taylor series that are good to a float's last bits. Vulkan lets the built-in functions err by half a milliradian,
// which is pixels.
#ifndef LENSES_TRIGONOMETRY_GLSL
#define LENSES_TRIGONOMETRY_GLSL

const float HALF_TURN = 3.14159265;

// The cosine and the sine, for an angle from -pi to pi.
vec2 unit_circle(float angle) {
    float x = angle / 2, s = x * x;
    float sine = x * (1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110 * (1 - s / 156))))));
    float cosine = 1 - s / 2 * (1 - s / 12 * (1 - s / 30 * (1 - s / 56 * (1 - s / 90 * (1 - s / 132)))));
    return vec2((cosine - sine) * (cosine + sine), 2 * sine * cosine);
}

// As atan(y, x), and 0 at the origin.
float angle_of(float x, float y) {
    const float TAN_EIGHTH = 0.41421356;
    float low = min(abs(x), abs(y)), high = max(max(abs(x), abs(y)), 1e-30);
    bool is_steep = low > TAN_EIGHTH * high;
    float t = is_steep ? (low - high) / (low + high) : low / high, s = t * t;
    float tail = 1.0 / 9 - s * (1.0 / 11 - s * (1.0 / 13 - s / 15));
    float angle = t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * tail)))) + (is_steep ? HALF_TURN / 4 : 0);
    angle = abs(y) > abs(x) ? HALF_TURN / 2 - angle : angle;
    angle = x < 0 ? HALF_TURN - angle : angle;
    return y < 0 ? -angle : angle;
}

#endif
