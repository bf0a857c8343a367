"""A fair race in NumPy and CuPy: python race_cupy.py [N]"""
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

n = int(sys.argv[1]) if len(sys.argv) > 1 else 2048
a, b = np.random.default_rng(1).standard_normal((2, n, n), dtype=np.float32)
exact = a.astype(np.float64) @ b.astype(np.float64)


def race(name: str, run: Callable, wait: Callable[[], None]) -> None:
    times = []
    for _ in range(3 + 9):
        start = time.perf_counter()
        c = run()
        wait()  # a launch returns before the GPU has finished
        times.append(time.perf_counter() - start)
    c = c if isinstance(c, np.ndarray) else c.get()
    assert np.linalg.norm(c - exact) < 1e-4 * np.linalg.norm(exact), f"{name} is wrong"
    seconds = statistics.median(times[3:])  # the first three warm up
    print(f"{name:18} {seconds * 1e3:9.2f} ms {2 * n**3 / seconds / 1e9:9.0f} GFLOP/s")


race("CPU", lambda: a @ b, lambda: None)
try:
    import cupy as cp

    on_a, on_b = cp.asarray(a), cp.asarray(b)
except (ImportError, RuntimeError) as error:
    sys.exit(f"CuPy could not use a GPU: {error}")
wait = cp.cuda.Device().synchronize
race("GPU", lambda: on_a @ on_b, wait)
race("GPU, with copies", lambda: (cp.asarray(a) @ cp.asarray(b)).get(), wait)
