// Scrambles each number in one of two equally long ways, according to whether it is odd.

@group(0) @binding(0) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read_write> c: array<u32>;

const ROUNDS = 256u;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var x = a[id.x];
    if x % 2u == 1u {
        for (var n = 0u; n < ROUNDS; n++) { x = (x ^ (x >> 7u)) * 747796405u; }
    } else {
        for (var n = 0u; n < ROUNDS; n++) { x = (x + (x >> 9u)) * 277803737u; }
    }
    c[id.x] = x;
}
