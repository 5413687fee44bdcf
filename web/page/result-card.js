// The card that shows a result with its verdict, and copies it. Cracking has one, and so has encrypting.

import { find, make } from "./dom.js";
import { describeError } from "./errors.js";
import { recipeName } from "./names.js";

export class ResultCard {
  #text;
  #verdict;
  #copyButtons;
  #copyStatus;

  /**
   * @param {"crack" | "encrypt"} mode The ids of the card's elements start with this.
   * @param {() => string} makeLink Gives the link that "Copy a link" copies.
   */
  constructor(mode, makeLink) {
    this.#text = find(`${mode}-result`, HTMLElement);
    this.#verdict = find(`${mode}-verdict`, HTMLElement);
    this.#copyStatus = find(`${mode}-copied`, HTMLElement);
    const copyText = find(`${mode}-copy`, HTMLButtonElement);
    const copyLink = find(`${mode}-link`, HTMLButtonElement);
    this.#copyButtons = [copyText, copyLink];
    copyText.addEventListener("click", () => this.#copyText());
    copyLink.addEventListener("click", () => this.#copyLink(makeLink()));
  }

  get text() {
    return this.#text.textContent;
  }

  /** Marks the result as out of date, until another is shown. */
  showBusy() {
    this.#text.ariaBusy = "true";
    this.#copyStatus.textContent = "";
    for (const button of this.#copyButtons) button.disabled = true;
  }

  /**
   * Shows a result. If only some of its text was decoded, the decoded stretches are highlighted.
   * @param {Piece[]} pieces
   * @param {Verdict} [verdict]
   */
  show(pieces, verdict) {
    const isPartlyDecoded = pieces.some(({ text, recipe }) => !recipe && /\p{Letter}/u.test(text));
    const nodes = document.createDocumentFragment();
    for (const { text, recipe } of pieces) {
      const node = make(recipe && isPartlyDecoded ? "mark" : "span", "", text);
      if (recipe) node.title = recipeName(recipe);
      nodes.append(node);
    }
    this.#text.replaceChildren(nodes);
    this.#text.ariaBusy = "false";
    this.#verdict.replaceChildren(...(verdict ? [make("strong", verdict.tone, verdict.lead), ` ${verdict.detail}`] : []));
    this.#copyStatus.textContent = "";
    for (const button of this.#copyButtons) button.disabled = pieces.length === 0;
  }

  /** @param {unknown} error */
  showError(error) {
    this.show([], { tone: "error", lead: "No answer.", detail: describeError(error) });
  }

  scrollIntoView() {
    this.#text.scrollIntoView({ block: "nearest" });
  }

  async #copyText() {
    try {
      await navigator.clipboard.writeText(this.text);
      this.#copyStatus.textContent = "Copied.";
    } catch {
      getSelection()?.selectAllChildren(this.#text);
      this.#copyStatus.textContent = "The text is selected, for you to copy.";
    }
  }

  /** @param {string} link */
  async #copyLink(link) {
    try {
      await navigator.clipboard.writeText(link);
      this.#copyStatus.textContent = "Copied the link.";
    } catch {
      const field = make("input", "");
      field.value = link;
      field.readOnly = true;
      field.ariaLabel = "The link";
      this.#copyStatus.replaceChildren("Copy it from here: ", field);
      field.select();
    }
  }
}
