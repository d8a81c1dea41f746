import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // The script of the service's home page, which scripts/lint.d/js copies here.
  { files: ["index.js"], languageOptions: { globals: globals.browser } },
];
