import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "engine", "unpacker"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  { files: ["tests/*", "tools/*"], languageOptions: { globals: globals.node } },
];
