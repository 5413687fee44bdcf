// Fetching the engine and the models.

/** @param {string} name A file that web/build has compressed. */
export async function unpacked(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok || !response.body) throw new Error(`${name} could not be loaded`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
