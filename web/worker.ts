// A worker's first message is its wasm, whose `main` takes the messages over from there.
self.onmessage = (event: MessageEvent<ArrayBuffer>): void => {
  const start = (): void => {
    wasm_bindgen({ module_or_path: event.data }).catch((error: unknown) => { self.postMessage(String(error)); });
  };
  // It holds a lock for life, since a browser kills a worker without a word. Some pages have no locks.
  const live = async (): Promise<void> => navigator.locks.request(self.name, async () => new Promise<void>(start));
  live().catch(start);
};
