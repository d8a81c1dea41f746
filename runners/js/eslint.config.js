import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // The scripts of the service's home page and of the browser's, which scripts/lint.d/js copies here.
  { files: ["index.js", "browser/page/*.js"], languageOptions: { globals: globals.browser } },
  // The steps for Express are pasted into an app that has loaded these.
  { files: ["steps/*.js"], languageOptions: { globals: { app: false, express: false, compression: false, zlib: false, cbor: false, isCompressible: false } } },
];
