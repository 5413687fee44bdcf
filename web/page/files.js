// Cracking files, one after another. Each comes out as the command writes a file of that name.

import { find } from "./dom.js";
import { Engine } from "./engine.js";
import { UserError } from "./errors.js";
import { FileRow } from "./file-row.js";
import { sayLoading, sayNotLoaded } from "./language-status.js";
import { FILE_TOO_LARGE, MOST_FILE_BYTES } from "./limits.js";
import { isLoaded, loadLanguages, missingLanguages } from "./models.js";
import { LANGUAGES } from "./names.js";
import { describeNotes } from "./notes.js";
import { currentSettings, onSettingsChange } from "./settings.js";

/**
 * A file in the list.
 * @typedef {object} Job
 * @property {File} file
 * @property {FileRow} row
 * @property {"decode" | "survey" | "none"} nextStep
 * @property {AbortController} controller Aborts the file's present run.
 */

const list = find("files", HTMLElement);
const languageLine = find("file-languages", HTMLElement);
const everyCipherSwitch = find("every-cipher", HTMLInputElement);

const engine = new Engine();
/** @type {Job[]} */
let jobs = [];
let isWorking = false;
/** @type {Settings} The settings of every run in the list. */
let settings;
/** @type {Promise<void> | undefined} The one try at loading languages that the waiting files share. */
let languagesTried;

/** @returns {Settings} */
const fileSettings = () => ({ ...currentSettings(), all: everyCipherSwitch.checked });

async function tryToLoadLanguages() {
  const wanted = settings;
  if (missingLanguages(wanted).length > 0) sayLoading(languageLine, wanted);
  const haveLoaded = await loadLanguages(wanted);
  if (wanted !== settings) return;
  if (haveLoaded) languageLine.replaceChildren();
  else sayNotLoaded(languageLine, wanted, runAllAgain);
}

/**
 * Decodes the file of `job`, and resolves to the step that comes next.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<Job["nextStep"]>}
 */
async function decode({ file, row }, signal) {
  if (file.size > MOST_FILE_BYTES) throw new UserError(FILE_TOO_LARGE);
  await (languagesTried ??= tryToLoadLanguages());
  signal.throwIfAborted();
  if (settings.lang && !isLoaded(settings.lang)) throw new UserError(`Not decoded, since ${LANGUAGES[settings.lang]} could not be loaded.`);

  /** @type {Blob[]} The browser may keep these on disk. */
  const portions = [];
  row.showProgress("Decoding…", 0);
  const notes = await engine.ask({ task: "decode", file, settings }, signal, (update) => {
    if ("progress" in update) row.showProgress("Decoding…", update.progress);
    else portions.push(new Blob([update.plaintext]));
  });
  // With any other type, a browser may add an extension of its own to the name of the download.
  const plaintext = new Blob(portions, { type: "application/octet-stream" });
  row.showPlaintext(plaintext, describeNotes(notes, settings), !notes.hasFailed);
  return notes.hasFailed ? "none" : "survey";
}

/**
 * Surveys the file of `job`, which is its last step.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<"none">}
 */
async function survey({ file, row }, signal) {
  const activity = "Decoded. Counting the keys…";
  row.showProgress(activity, 0);
  row.showSurvey(await engine.ask({ task: "survey", file, settings }, signal, (update) => {
    if ("progress" in update) row.showProgress(activity, update.progress);
  }));
  return "none";
}

/** @param {Job} job */
async function takeStep(job) {
  const { signal } = job.controller;
  try {
    job.nextStep = await (job.nextStep === "decode" ? decode(job, signal) : survey(job, signal));
  } catch (error) {
    if (signal.aborted) return;
    job.row.showError(error);
    job.nextStep = "none";
  }
}

/** Every file is decoded before any is surveyed, so that the downloads are ready as soon as can be. */
const nextJob = () => jobs.find((job) => job.nextStep === "decode") ?? jobs.find((job) => job.nextStep === "survey");

async function work() {
  if (isWorking) return;
  isWorking = true;
  for (let job = nextJob(); job; job = nextJob()) await takeStep(job);
  isWorking = false;
}

function runAllAgain() {
  settings = fileSettings();
  languagesTried = undefined;
  languageLine.replaceChildren();
  for (const job of jobs) {
    job.controller.abort();
    job.controller = new AbortController();
    job.nextStep = "decode";
    job.row.showWaiting();
  }
  work();
}

function runAgainIfSettingsChanged() {
  if (JSON.stringify(fileSettings()) !== JSON.stringify(settings)) runAllAgain();
}

/** @param {Job} job */
function remove(job) {
  job.controller.abort();
  job.row.remove();
  jobs = jobs.filter((other) => other !== job);
  find("choose-files", HTMLElement).focus();
}

/** @param {ChosenFile[]} files */
export function addFiles(files) {
  const rows = files.map((chosen) => {
    /** @type {Job} */
    const job = { file: chosen.file, row: new FileRow(chosen, () => remove(job)), nextStep: "decode", controller: new AbortController() };
    jobs.push(job);
    list.append(job.row.element);
    return job.row;
  });
  rows[0]?.element.scrollIntoView({ block: "nearest" });
  work();
}

export function startFiles() {
  settings = fileSettings();
  onSettingsChange(runAgainIfSettingsChanged);
  everyCipherSwitch.addEventListener("input", runAgainIfSettingsChanged);
}
