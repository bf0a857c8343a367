"""A fair race in PyTorch: python race_torch.py [N]"""
import statistics
import sys
import time
from collections.abc import Callable

import torch

n = int(sys.argv[1]) if len(sys.argv) > 1 else 2048
torch.set_float32_matmul_precision("highest")  # f32 on both chips, not TF32
a, b = torch.randn(n, n), torch.randn(n, n)
exact = a.double() @ b.double()


def race(name: str, run: Callable[[], torch.Tensor], wait: Callable[[], None]) -> None:
    times = []
    for _ in range(3 + 9):
        start = time.perf_counter()
        c = run()
        wait()  # a launch returns before the GPU has finished
        times.append(time.perf_counter() - start)
    assert (c.cpu() - exact).norm() < 1e-4 * exact.norm(), f"{name} is wrong"
    seconds = statistics.median(times[3:])  # the first three warm up
    print(f"{name:18} {seconds * 1e3:9.2f} ms {2 * n**3 / seconds / 1e9:9.0f} GFLOP/s")


race("CPU", lambda: a @ b, lambda: None)
if torch.cuda.is_available() or torch.backends.mps.is_available():
    gpu = "cuda" if torch.cuda.is_available() else "mps"
    wait = getattr(torch, gpu).synchronize
    on_a, on_b = a.to(gpu), b.to(gpu)
    race("GPU", lambda: on_a @ on_b, wait)
    race("GPU, with copies", lambda: (a.to(gpu) @ b.to(gpu)).cpu(), wait)
else:
    print("PyTorch found no GPU.")
