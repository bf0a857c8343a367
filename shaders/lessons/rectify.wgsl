// Doubles each positive number, and turns the others into zero.

@group(0) @binding(0) var<storage, read> a: array<i32>;
@group(0) @binding(2) var<storage, read_write> c: array<i32>;

@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32) {
    let x = a[i];
    if x > 0 {
        c[i] = 2 * x;
    } else {
        c[i] = 0;
    }
}
