// The worker that unpacks one download with the crate web/unpacker. A damaged download gives no bytes.

/**
 * @typedef {object} Unpacker
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} unpack
 * @property {() => number} buffer
 */

onmessage = (/** @type {MessageEvent<{ module: WebAssembly.Module, packed: ArrayBuffer }>} */ { data: { module, packed } }) => {
  const unpacker = /** @type {Unpacker} */ (new WebAssembly.Instance(module).exports);
  const packedAt = unpacker.reserve(packed.byteLength);
  new Uint8Array(unpacker.memory.buffer).set(new Uint8Array(packed), packedAt);
  const length = unpacker.unpack();
  const unpackedAt = unpacker.buffer();
  const unpacked = unpacker.memory.buffer.slice(unpackedAt, unpackedAt + length);
  postMessage(unpacked, { transfer: [unpacked] });
};
