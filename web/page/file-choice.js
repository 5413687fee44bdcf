// The ways to hand files to the page: the two pickers, and dropping files or folders anywhere.

import { find } from "./dom.js";

/**
 * Every file at or under a dropped `entry`.
 * @param {FileSystemEntry} entry
 * @returns {Promise<ChosenFile[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A reader gives a folder's entries some at a time, and then an empty list.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return files;
    for (const child of children) files.push(...(await filesUnder(child)));
  }
}

/**
 * The files of one dropped `item`. If a folder cannot be walked, it is passed on as if it were a file, so
 * that it gets a row which says that it could not be read.
 * @param {DataTransferItem} item
 * @returns {Promise<ChosenFile[]>}
 */
async function droppedFiles(item) {
  const file = item.getAsFile();
  const itself = file ? [{ file, path: file.name }] : [];
  const entry = item.webkitGetAsEntry();
  return entry?.isDirectory ? filesUnder(entry).catch(() => itself) : itself;
}

/** @param {ChosenFile[]} files */
const sortedByPath = (files) => files.toSorted((one, other) => one.path.localeCompare(other.path, "en", { numeric: true }));

/** @param {DragEvent} event */
const holdsFiles = (event) => event.dataTransfer?.types.includes("Files");

/** @param {(files: ChosenFile[]) => void} onChoice */
export function onFilesChosen(onChoice) {
  for (const kind of ["files", "folder"]) {
    const picker = find(`${kind}-picker`, HTMLInputElement);
    find(`choose-${kind}`, HTMLButtonElement).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      onChoice(sortedByPath([...(picker.files ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name }))));
      // A picker reports no change if the same file is picked twice in a row, unless it is emptied.
      picker.value = "";
    });
  }
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", async (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const files = await Promise.all([...(event.dataTransfer?.items ?? [])].map(droppedFiles));
    onChoice(sortedByPath(files.flat()));
  });
}
