// Starts the parts of the page, and passes messages between them: examples, links and ciphertexts.

import { startCracking } from "./crack.js";
import { find, makeButton } from "./dom.js";
import { replaceMessage, startDrafts } from "./draft.js";
import { currentCiphertext, startEncrypting } from "./encrypt.js";
import { onFilesChosen } from "./file-choice.js";
import { addFiles, startFiles } from "./files.js";
import { clearLink, readLink } from "./links.js";
import { onSettingsChange, startSettings } from "./settings.js";

const EXAMPLES = {
  Caesar: "Wkh ihuub ohdyhv dw qrrq, dqg zdlwv iru qrergb.",
  Spoiler: "I loved the ending, where gur ohgyre oheaf gur jvyy and walks out.",
  Vigenère: "Veri xyr wazi yeqpr gai jgliel yegtl gai wrcrl aej ypfg mlv ulrohyi.",
  XOR: "aFhDRE0KXkJPCkdLWlkKXkUKXkJPCkVGTgpHQ0ZGCkhPTEVYTwpOS11EBA==",
  Russian: "нь гтусжуймйтэ ф тубспдп нптуб й рпщмй епнпк",
};

const crackMode = find("mode-crack", HTMLInputElement);

/** The ciphertext that was last carried from Encrypt to Crack. */
let carriedCiphertext = "";

/** Puts a new ciphertext from Encrypt into the box, without its key. */
async function carryCiphertext() {
  const ciphertext = await currentCiphertext();
  if (ciphertext === "" || ciphertext === carriedCiphertext) return;
  carriedCiphertext = ciphertext;
  replaceMessage(ciphertext, {});
}

function followLink() {
  const link = readLink();
  if (!link) return;
  const address = location.href;
  crackMode.checked = true;
  replaceMessage(link.text, link.fields);
  // Replacing the message has cleared the address bar, but this link still describes the page.
  history.replaceState(null, "", address);
}

startSettings();
startDrafts();
startCracking();
startEncrypting();
startFiles();

for (const [name, text] of Object.entries(EXAMPLES)) {
  find("examples", HTMLElement).append(makeButton(() => replaceMessage(text, {}), name));
}
crackMode.addEventListener("change", carryCiphertext);
onFilesChosen((files) => {
  crackMode.checked = true;
  addFiles(files);
});

// A link stays in the address bar only until the message or a setting changes.
find("message", HTMLElement).addEventListener("input", clearLink);
onSettingsChange(clearLink);
addEventListener("hashchange", followLink);
followLink();
