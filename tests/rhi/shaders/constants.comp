#version 460
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint bits = 0;
layout(constant_id = 1) const int offset = 0;
layout(constant_id = 2) const bool chosen = false;
layout(constant_id = 3) const float scale = 1;
layout(constant_id = 4) const uint left_alone = 9;
layout(binding = 0) writeonly buffer Results {
    uint results[];
};

void main() {
    results[0] = (bits & 6u) << 4 | bits >> 2 ^ 1u;
    results[1] = (bits * 7u + 3u) / 4u - bits % 5u;
    results[2] = uint(-(offset / 2) + (offset >> 1) * 10);
    results[3] = (offset < 0 ? 1u : 2u) + (bits > 13u ? 10u : 0u) + (bits == 13u ? 0u : 100u);
    results[4] = chosen ? ~bits : 0u;
    results[5] = uint(scale * 4);
    results[6] = left_alone;
}
