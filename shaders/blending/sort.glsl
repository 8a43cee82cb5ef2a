// Sorts a pixel's list of fragments, the nearest first.
#ifndef BLENDING_SORT_GLSL
#define BLENDING_SORT_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "blending/cluster_layer.glsl"

// Orders fragments of equal depth, whatever order the threads appended them in. The higher instance is in front, and
// then the higher material, as if they were drawn in that order.
uvec4 tie_key(uint fragment) {
    if (fragment_is(fragment, FRAGMENT_FROM_DRAW_LIST))
        return uvec4(fragment_words[fragment + FRAGMENT_ID], ~0u, layer_words(fragment));
    Hit hit = fragment_hit(fragment);
    uint material = cluster_material(cluster_decode(hit.cluster, read_instance(hit.instance)), hit.triangle);
    return uvec4(hit.instance, material, CLUSTER_HEADER(hit.cluster).id, hit.triangle);
}

bool is_in_front(uint a, uint b) {
    if (fragment_depth(a) != fragment_depth(b))
        return fragment_depth(a) > fragment_depth(b);
    uvec4 of_a = tie_key(a), of_b = tie_key(b);
    const vec4 SIGNIFICANCE = vec4(8, 4, 2, 1);
    return dot(vec4(greaterThan(of_a, of_b)) - vec4(lessThan(of_a, of_b)), SIGNIFICANCE) > 0;
}

// A bottom-up merge sort, in place: any number of layers takes n log n steps and no memory. Returns the new head.
uint sort_fragments(uint head) {
    [[dont_unroll]] for (uint run = 1, merges = 2; merges > 1; run *= 2) {
        uint tail = 0, right = head;
        [[dont_unroll]] for (merges = 0; right != 0; merges++) {
            uint left = right, left_count = 0, right_count = run;
            [[dont_unroll]] for (; left_count < run && right != 0; left_count++)
                right = next_fragment(right);
            [[dont_unroll]] while (left_count != 0 || (right_count != 0 && right != 0)) {
                bool takes_left = left_count != 0;
                if (takes_left && right_count != 0 && right != 0)
                    takes_left = !is_in_front(right, left);
                uint taken = takes_left ? left : right, next = next_fragment(taken);
                left = takes_left ? next : left;
                right = takes_left ? right : next;
                left_count -= takes_left ? 1 : 0;
                right_count -= takes_left ? 0 : 1;
                if (tail != 0)
                    fragment_words[tail + FRAGMENT_NEXT] = taken;
                head = tail != 0 ? head : taken;
                tail = taken;
            }
        }
        fragment_words[tail + FRAGMENT_NEXT] = 0;
    }
    return head;
}

#endif
