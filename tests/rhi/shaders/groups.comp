#version 460
layout(local_size_x_id = 0, local_size_z_id = 1) in;
layout(constant_id = 2) const uint pairs = 1;
struct Pair {
    uint first, second;
};
shared Pair used[pairs];
shared uint unused[1 << 20];

void main() {
    used[0].first = used[0].second + gl_WorkGroupSize.x;
}
