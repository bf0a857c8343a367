// Each pixel becomes the mean of the 9 × 9 around it. The picture wraps round at its edges.

@group(0) @binding(0) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read_write> c: array<u32>;

const SIDE = 512u;
const WINDOW = 9u;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let corner = vec2u(id.x % SIDE, id.x / SIDE) + SIDE - WINDOW / 2u;
    var sum = 0u;
    for (var y = 0u; y < WINDOW; y++) {
        for (var x = 0u; x < WINDOW; x++) {
            sum += a[(corner.y + y) % SIDE * SIDE + (corner.x + x) % SIDE];
        }
    }
    c[id.x] = sum / (WINDOW * WINDOW);
}
