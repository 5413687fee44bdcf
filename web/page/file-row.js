// One file's row in the list: its progress, its download and its survey.

import { make, makeButton } from "./dom.js";
import { describeError } from "./errors.js";
import { countClasses, percent } from "./names.js";
import { makeSurvey } from "./survey.js";

/**
 * The name for the plaintext of the file called `name`. The extension stays, since the format does, but
 * the plaintext is not compressed: chat.json.gz gives chat.plain.json.
 * @param {string} name
 */
function plaintextName(name) {
  const unpacked = name.replace(/\.gz$/i, "");
  const dot = unpacked.lastIndexOf(".");
  return dot > 0 ? `${unpacked.slice(0, dot)}.plain${unpacked.slice(dot)}` : `${unpacked}.plain.txt`;
}

export class FileRow {
  #status = make("p", "status");
  #notes = make("p", "notes");
  #bar = make("progress", "");
  #percentage = make("span", "dim");
  #progress = make("div", "row", this.#bar, this.#percentage);
  #download = make("a", "button");
  #survey = make("details", "survey");
  #removeButton;

  /**
   * @param {ChosenFile} chosen
   * @param {() => void} onRemove
   */
  constructor({ file, path }, onRemove) {
    this.#removeButton = makeButton(onRemove);
    this.#download.download = plaintextName(file.name);
    this.#bar.ariaLabel = `Progress of ${path}`;
    this.#status.role = "status";
    const heading = make("div", "row", make("strong", "name", path), this.#download, this.#removeButton);
    this.element = make("li", "file", heading, this.#progress, this.#status, this.#notes, this.#survey);
    this.showWaiting();
  }

  /** Takes away the results of any earlier run. */
  showWaiting() {
    URL.revokeObjectURL(this.#download.href);
    this.#download.hidden = true;
    this.#survey.hidden = true;
    this.#progress.hidden = true;
    this.#notes.textContent = "";
    this.#removeButton.textContent = "Cancel";
    this.#setStatus("Waiting…");
    this.element.ariaBusy = "true";
  }

  /**
   * @param {string} activity
   * @param {number} share
   */
  showProgress(activity, share) {
    this.#progress.hidden = false;
    this.#bar.value = share;
    // The percentage is kept out of the status, or a screen reader would read out every step.
    this.#percentage.textContent = percent(share);
    if (this.#status.textContent !== activity) this.#setStatus(activity);
  }

  /**
   * @param {Blob} plaintext
   * @param {string} notes
   * @param {boolean} isWhole False if the file could not be read to its end.
   */
  showPlaintext(plaintext, notes, isWhole) {
    this.#download.href = URL.createObjectURL(plaintext);
    this.#download.textContent = isWhole ? "Download" : "Download what was read";
    this.#download.hidden = plaintext.size === 0;
    this.#notes.textContent = notes;
    this.#progress.hidden = true;
    this.#removeButton.textContent = "Remove";
    if (isWhole) this.#setStatus("Decoded.");
    else this.#finish(plaintext.size > 0 ? "Not read to its end." : "Not read.", "error");
  }

  /** @param {Survey} survey */
  showSurvey(survey) {
    this.#survey.replaceChildren(make("summary", "", "Keys, languages and samples"), ...makeSurvey(survey));
    this.#survey.hidden = survey.messages === 0;
    const [decoded, plain, unsure] = survey.classes;
    this.#finish(countClasses(decoded, plain, unsure));
  }

  /** @param {unknown} error */
  showError(error) {
    this.#finish(describeError(error), "error");
  }

  remove() {
    URL.revokeObjectURL(this.#download.href);
    this.element.remove();
  }

  /**
   * @param {string} status
   * @param {Verdict["tone"]} [tone]
   */
  #finish(status, tone) {
    this.#setStatus(status, tone);
    this.#progress.hidden = true;
    this.#removeButton.textContent = "Remove";
    this.element.ariaBusy = "false";
  }

  /**
   * @param {string} status
   * @param {Verdict["tone"]} tone
   */
  #setStatus(status, tone = "") {
    this.#status.textContent = status;
    this.#status.className = `status ${tone}`;
  }
}
