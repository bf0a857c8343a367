// Frames of one site share the chips, so they time one after another, and hold still meanwhile.
// A frame that is sandboxed away from its origin has no locks, and goes ahead by itself.
const NAME = "warpweft.timing";
const channel = new BroadcastChannel(NAME);

async function withLock(options: LockOptions, work: () => unknown): Promise<void> {
  await navigator.locks.request(NAME, options, work);
}

/** While this frame is timing, or waiting to. Aborting it lets go of the lock. */
let holding: AbortController | undefined;

async function request(): Promise<void> {
  const own = (holding = new AbortController());
  const { signal } = own;
  return new Promise((grant) => {
    const hold = async (): Promise<unknown> => {
      channel.postMessage(null);
      grant();
      // A hidden tab waits to be seen again, and must not make the others wait with it.
      document.addEventListener("visibilitychange", () => { own.abort(); }, { signal });
      if (document.hidden) own.abort();
      return signal.aborted || new Promise((release) => (signal.onabort = release));
    };
    withLock({ signal }, hold).catch(() => { grant(); });
  });
}

export function askTurn(): Turn {
  // One timing may be part of another.
  if (holding) return { granted: Promise.resolve(), end: () => undefined };
  const end = (afterMs: number): void => {
    const own = holding;
    holding = undefined;
    if (afterMs) setTimeout(() => own?.abort(), afterMs);
    else own?.abort();
  };
  return { granted: request(), end };
}

export const regainTurn = (): Promise<void> | undefined => (holding?.signal.aborted ? request() : undefined);

export function watchTurns(report: (isAnotherTiming: boolean) => void): void {
  channel.onmessage = (): void => {
    report(true);
    void withLock({ mode: "shared" }, () => null).catch(() => null).then(() => { report(false); });
  };
}
