// Links that open the page with a message. They keep it after the #, which a browser sends to no server.

/**
 * A link to the page with `text` in the box, and with `fields` in the settings.
 * @param {string} text
 * @param {Record<string, string>} fields
 */
export function linkTo(text, fields) {
  const pairs = Object.entries({ text, ...fields }).map(([name, value]) => `${name}=${encodeURIComponent(value.toWellFormed())}`);
  return new URL(`#${pairs.join("&")}`, location.href).href;
}

/** The message and the settings in the address bar, if it has a message. */
export function readLink() {
  // A plus sign stands for itself here and not for a space, because Base64 has plus signs.
  const { text, ...fields } = Object.fromEntries(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")));
  return text === undefined ? undefined : { text, fields };
}

/** Takes any message out of the address bar. */
export function clearLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
