// A matrix times a vector, one lane for each row. The matrix is stored column by column, zeros
// and all, so neighbouring lanes read neighbouring numbers.

@group(0) @binding(0) var<storage, read> matrix: array<u32>;
@group(0) @binding(1) var<storage, read> vector: array<u32>;
@group(0) @binding(2) var<storage, read_write> c: array<u32>;

const ROWS = 16384u;
const COLS = 256u;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var sum = 0u;
    for (var col = 0u; col < COLS; col++) {
        sum += matrix[col * ROWS + id.x] * vector[col];
    }
    c[id.x] = sum;
}
