// Puts the page together: the examples, links and copying.

import { button, find } from "./dom.js";
import * as file from "./file.js";
import * as answer from "./message.js";
import * as settings from "./settings.js";

const EXAMPLES = {
  "Caesar": "Wkh ihuub ohdyhv dw qrrq, dqg zdlwv iru qrergb.",
  "Spoiler": "I loved the ending, where gur ohgyre oheaf gur jvyy and walks out.",
  "Vigenère": "Veri xyr wazi yeqpr gai jgliel yegtl gai wrcrl aej ypfg mlv ulrohyi.",
  "XOR": "aFhDRE0KXkJPCkdLWlkKXkUKXkJPCkVGTgpHQ0ZGCkhPTEVYTwpOS11EBA==",
  "Russian": "нь гтусжуймйтэ ф тубспдп нптуб й рпщмй епнпк",
};

const message = find("message", HTMLTextAreaElement);
const copied = find("copied", HTMLElement);

/** @param {string} text */
function crack(text) {
  find("mode-crack", HTMLInputElement).checked = true;
  settings.reset();
  [message.value, copied.textContent] = [text, ""];
  answer.update();
}

function followLink() {
  // A plus is a plus here, as Base64 needs.
  const text = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("text");
  if (text !== null) crack(text);
}

/**
 * @param {string} text
 * @param {string} otherwise What to say if the browser refuses.
 */
async function copy(text, otherwise) {
  try {
    await navigator.clipboard.writeText(text);
    copied.textContent = "Copied.";
  } catch {
    copied.textContent = otherwise;
  }
}

find("examples", HTMLElement).append(...Object.entries(EXAMPLES).map(([name, text]) => button(() => crack(text), name)));
find("copy", HTMLElement).addEventListener("click", () => copy(find("result", HTMLElement).textContent, "Select the text to copy it."));
find("link", HTMLElement).addEventListener("click", () => {
  history.replaceState(null, "", `#text=${encodeURIComponent(message.value.toWellFormed())}`);
  copy(location.href, "The link is in the address bar.");
});
message.addEventListener("input", () => (copied.textContent = ""));
addEventListener("hashchange", followLink);

settings.watch(answer.update);
answer.start();
file.start();
answer.update();
followLink();
