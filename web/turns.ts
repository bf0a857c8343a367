// Frames of one site share the chips, so they time one after another, and hold still meanwhile.
// A frame that is sandboxed away from its origin has no locks, and goes ahead by itself.
const NAME = "warpweft.timing";
const channel = new BroadcastChannel(NAME);

async function withLock(options: LockOptions, work: () => unknown): Promise<void> {
  await navigator.locks.request(NAME, options, work);
}

export function askTurn(): Turn {
  const ending = new AbortController();
  const { signal } = ending;
  const granted = new Promise<void>((grant) => {
    const hold = async (): Promise<unknown> => {
      channel.postMessage(null);
      grant();
      // A hidden tab waits to be seen again, and must not make the others wait with it.
      document.addEventListener("visibilitychange", () => { ending.abort(); }, { signal });
      return new Promise((release) => { signal.onabort = release; if (signal.aborted || document.hidden) release(null); });
    };
    withLock({ signal }, hold).catch(() => { grant(); });
  });
  return { granted, end: () => { ending.abort(); } };
}

export function watchTurns(report: (isAnotherTiming: boolean) => void): void {
  channel.onmessage = (): void => {
    report(true);
    void withLock({ mode: "shared" }, () => null).catch(() => null).then(() => { report(false); });
  };
}
