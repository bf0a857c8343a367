// One warp reads a row or a column of a tile in workgroup memory, whose rows may be padded.

@group(0) @binding(1) var<storage, read> b: array<u32>;
@group(0) @binding(2) var<storage, read_write> c: array<u32>;

var<workgroup> tile: array<u32, 32 * 40>;

@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) lane: u32) {
    let width = b[0];
    let reads_column = b[1] == 1u;
    c[lane] = tile[select(lane, lane * width, reads_column)];
}
