// One step of heat spreading through a plate that wraps round at its edges. Each cell keeps a
// quarter of its heat, and takes three sixteenths of each neighbour's.

@group(0) @binding(0) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read_write> c: array<u32>;

const SIDE = 512u;

fn at(x: u32, y: u32) -> u32 { return a[y % SIDE * SIDE + x % SIDE]; }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let x = id.x % SIDE + SIDE;
    let y = id.x / SIDE + SIDE;
    let around = at(x - 1u, y) + at(x + 1u, y) + at(x, y - 1u) + at(x, y + 1u);
    c[id.x] = (4u * at(x, y) + 3u * around) / 16u;
}
