// Downloading the engine and the language models, which web/build has compressed with LZMA.

/** A download is given up when no bytes have come for this many milliseconds. */
const STALL_TIME = 15_000;

/** @type {WebAssembly.Module | undefined} The compiled crate web/unpacker. */
let unpacker;

/**
 * The bytes of the file at `path`, which is relative to the page.
 * @param {string} path
 */
async function download(path) {
  const stall = new AbortController();
  let timer = setTimeout(() => stall.abort(), STALL_TIME);
  const watchForStall = new TransformStream({
    transform(chunk, output) {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), STALL_TIME);
      output.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(new URL(path, import.meta.url), { signal: stall.signal });
    if (!response.ok || !response.body) throw new Error(`${path} has the status ${response.status}`);
    return await new Response(response.body.pipeThrough(watchForStall)).arrayBuffer();
  } finally {
    clearTimeout(timer);
  }
}

async function compiledUnpacker() {
  return (unpacker ??= await WebAssembly.compile(await download("unpacker.wasm")));
}

/**
 * Unpacks `packed` in a worker of its own, so that the page stays responsive.
 * @param {WebAssembly.Module} module
 * @param {ArrayBuffer} packed
 * @returns {Promise<ArrayBuffer>}
 */
async function unpack(module, packed) {
  const worker = new Worker(new URL("unpack-worker.js", import.meta.url), { type: "module" });
  try {
    return await new Promise((resolve, reject) => {
      worker.onerror = reject;
      worker.onmessage = ({ data }) => (data.byteLength > 0 ? resolve(data) : reject(new Error("a download is damaged")));
      worker.postMessage({ module, packed }, [packed]);
    });
  } finally {
    worker.terminate();
  }
}

/**
 * The unpacked bytes of the file at `path`, which is relative to the page.
 * @param {string} path
 */
export async function downloadPacked(path) {
  const [module, packed] = await Promise.all([compiledUnpacker(), download(path)]);
  return unpack(module, packed);
}
