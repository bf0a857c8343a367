// A power of two.
const LANES = 64u;
var<workgroup> sums: array<f32, LANES>;

// One workgroup for each row.
@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) me: u32) {
    var sum = 0.0;
    for (var i = me; i < job.k; i += LANES) {
        sum += a[group.x * job.k + i];
    }
    sums[me] = sum;

    for (var half = LANES / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if me < half { sums[me] += sums[me + half]; }
    }
    if me == 0u { c[group.x] = sums[0]; }
}
