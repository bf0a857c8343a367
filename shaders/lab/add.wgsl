override LANES = 64u;

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.n { return; }
    let i = id.y * job.n + id.x;
    c[i] = a[i] + b[i];
}
