// Scrambles one number again and again. Each step needs the one before, so one lane does them all.

@group(0) @binding(0) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read_write> c: array<u32>;

// For each dispatch; the next goes on from its result.
const STEPS = 32768u;

@compute @workgroup_size(1)
fn main() {
    var x = a[0];
    for (var n = 0u; n < STEPS; n++) { x = (x ^ (x >> 7u)) * 747796405u; }
    c[0] = x;
}
