override ACROSS = 32u;
override DOWN = 8u;

// The writes coalesce, and the reads do not. Can you mend both?
@compute @workgroup_size(ACROSS, DOWN)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = id.y;
    let col = id.x;
    if row >= job.m || col >= job.n { return; }
    let number = a[col * job.m + row];
    c[row * job.n + col] = number;
}
