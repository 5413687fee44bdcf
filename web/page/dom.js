// Finding and making elements. A user's text only ever becomes a text node.

/**
 * The element that has this `id`, which must be of this `type`.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} '${id}'`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * A bar of a chart, whose `side` is this `share` of the most that it can be.
 * @param {string} className
 * @param {"width" | "height"} side
 * @param {number} share
 */
export function makeBar(className, side, share) {
  const bar = make("div", className);
  bar.style[side] = `${100 * share}%`;
  return bar;
}

/**
 * @param {() => void} onClick
 * @param {...(Node | string)} children
 */
export function makeButton(onClick, ...children) {
  const button = make("button", "", ...children);
  button.type = "button";
  button.addEventListener("click", onClick);
  return button;
}
