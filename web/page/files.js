// Cracking files, one after another. Each comes out as the command writes a file of that name.

import { memberFiles } from "./archive.js";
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
 * @property {ChosenFile} chosen
 * @property {FileRow} row
 * @property {"unpack" | "decode" | "survey" | "none"} nextStep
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
 * Runs a task that writes bytes, and resolves to its answer and those bytes.
 * @template {"unpack" | "decode"} Name
 * @param {Name} task
 * @param {Job} job
 * @param {string} activity What the row says meanwhile.
 * @param {AbortSignal} signal
 */
async function runForOutput(task, { chosen, row }, activity, signal) {
  /** @type {Blob[]} The browser may keep these on disk. */
  const portions = [];
  row.showProgress(activity, 0);
  const answer = await engine.ask({ task, file: chosen.file, settings }, signal, (update) => {
    // Unpacking moves no bar, since it reads the head of every file, and the bar would then jump back.
    if ("output" in update) portions.push(new Blob([update.output]));
    else if (task === "decode") row.showProgress(activity, update.progress);
  });
  // With any other type, a browser may add an extension of its own to the name of the download.
  return { answer, output: new Blob(portions, { type: "application/octet-stream" }) };
}

/**
 * If the file of `job` is an archive, puts its members in its place. Resolves to the step that comes next.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<Job["nextStep"]>}
 */
async function unpack(job, signal) {
  if (job.chosen.file.size > MOST_FILE_BYTES) throw new UserError(FILE_TOO_LARGE);
  const { answer: members, output } = await runForOutput("unpack", job, "Opening…", signal);
  if (members.length === 0) return "decode";
  const memberJobs = memberFiles(job.chosen, members, output).map(makeJob);
  job.row.element.replaceWith(...memberJobs.map(({ row }) => row.element));
  jobs = jobs.flatMap((other) => (other === job ? memberJobs : other));
  return "none";
}

/**
 * Decodes the file of `job`, and resolves to the step that comes next.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<Job["nextStep"]>}
 */
async function decode(job, signal) {
  await (languagesTried ??= tryToLoadLanguages());
  signal.throwIfAborted();
  if (settings.lang && !isLoaded(settings.lang)) throw new UserError(`Not decoded, since ${LANGUAGES[settings.lang]} could not be loaded.`);

  const { answer: notes, output: plaintext } = await runForOutput("decode", job, "Decoding…", signal);
  const fault = job.chosen.member?.fault;
  if (fault) {
    notes.listed.push({ line: null, cause: fault });
    notes.hasFailed = true;
  }
  job.row.showPlaintext(plaintext, describeNotes(notes, settings), !notes.hasFailed);
  return notes.hasFailed ? "none" : "survey";
}

/**
 * Surveys the file of `job`, which is its last step.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<"none">}
 */
async function survey({ chosen, row }, signal) {
  const activity = "Decoded. Counting the keys…";
  row.showProgress(activity, 0);
  row.showSurvey(await engine.ask({ task: "survey", file: chosen.file, settings }, signal, (update) => {
    if ("progress" in update) row.showProgress(activity, update.progress);
  }));
  return "none";
}

const STEPS = { unpack, decode, survey };

/**
 * An archive inside an archive is not unpacked, as in the command.
 * @param {ChosenFile} chosen
 */
const firstStep = (chosen) => (chosen.member ? "decode" : "unpack");

/** @param {Job} job */
async function takeStep(job) {
  if (job.nextStep === "none") return;
  const { signal } = job.controller;
  try {
    job.nextStep = await STEPS[job.nextStep](job, signal);
  } catch (error) {
    if (signal.aborted) return;
    job.row.showError(error);
    job.nextStep = "none";
  }
}

/** Every file is decoded before any is surveyed, so that the downloads are ready as soon as can be. */
const nextJob = () => jobs.find((job) => ["unpack", "decode"].includes(job.nextStep)) ?? jobs.find((job) => job.nextStep === "survey");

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
    job.nextStep = firstStep(job.chosen);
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

/** @param {ChosenFile} chosen */
function makeJob(chosen) {
  /** @type {Job} */
  const job = { chosen, row: new FileRow(chosen, () => remove(job)), nextStep: firstStep(chosen), controller: new AbortController() };
  return job;
}

/** @param {ChosenFile[]} files */
export function addFiles(files) {
  const newJobs = files.map(makeJob);
  for (const job of newJobs) {
    jobs.push(job);
    list.append(job.row.element);
  }
  newJobs[0]?.row.element.scrollIntoView({ block: "nearest" });
  work();
}

export function startFiles() {
  settings = fileSettings();
  onSettingsChange(runAgainIfSettingsChanged);
  everyCipherSwitch.addEventListener("input", runAgainIfSettingsChanged);
}
