// The product of dense.wgsl, without its zeros. The matrix starts with where each row begins, and
// goes on with a column and a value for each number that is left.

@group(0) @binding(0) var<storage, read> matrix: array<u32>;
@group(0) @binding(1) var<storage, read> vector: array<u32>;
@group(0) @binding(2) var<storage, read_write> c: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let end = matrix[id.x + 1u];
    var sum = 0u;
    for (var at = matrix[id.x]; at < end; at += 2u) {
        sum += matrix[at + 1u] * vector[matrix[at]];
    }
    c[id.x] = sum;
}
