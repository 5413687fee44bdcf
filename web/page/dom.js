// Finding and making elements. Users' text only ever becomes a text node.

/**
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
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {"width" | "height"} side
 * @param {number} share
 */
export function bar(className, side, share) {
  const element = make("div", className);
  element.style[side] = `${100 * share}%`;
  return element;
}

/**
 * @param {() => void} onclick
 * @param {...(Node | string)} children
 */
export const button = (onclick, ...children) => Object.assign(make("button", "", ...children), { type: "button", onclick });
