// Makes the scripts under dist/: the page's own, and one for each library with its generated code,
// minified as an app would ship it.
//
//   node bundle.js FOLDER
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

import esbuild from "esbuild";
import pbjs from "protobufjs-cli/pbjs.js";

const [folder] = process.argv.slice(2);
const quote = JSON.stringify;

/**
 * @param {string} name
 * @param {string} contents The entry point, whose exports become the global of this name.
 * @param {string} globalName
 */
const bundle = (name, contents, globalName) => esbuild.build({
  stdin: { contents, resolveDir: folder },
  nodePaths: [fileURLToPath(new URL("node_modules", import.meta.url))],
  outfile: join(folder, "dist", name + ".js"),
  bundle: true, minify: true, format: "iife", globalName, target: "es2022", legalComments: "none", tsconfigRaw: {}, logLevel: "silent",
});

/**
 * The entry point for an adapter of the Node.js runner.
 * @param {string} adapter
 * @param {string} generated
 * @param {string} [more] Further members of the model.
 */
const shared = (adapter, generated, more = "") => `
  import adapter from ${quote(adapter)};
  import { messages } from "./js/model/${generated}";
  export const open = (message) => adapter.open({ generated: (_, name) => messages.get(name), ${more} }, message);`;

/**
 * @param {string} library
 * @param {string} adapter
 */
async function entryPoint(library, adapter) {
  const model = join(folder, "js", "model");
  switch (library) {
    case "JSON":
      return shared("./browser/page/json.js", "trees.js");
    case "protobufjs": {
      // A page ships static code with the minimal runtime, not the parser and the compiler.
      const omitted = ["create", "verify", "convert", "delimited", "typeurl", "comments", "service", "beautify"].map((part) => "--no-" + part);
      await promisify(pbjs.main)(["-t", "static-module", "-w", "esm", "--keep-case", ...omitted, "-o", join(model, "pbjs.js"), join(model, "model.proto")]);
      return `import root from "./js/model/pbjs.js";` + shared("./browser/page/protobufjs.js", "protobufjs.js", "root");
    }
    case "protobuf-es": {
      // protoc-gen-es also writes the descriptors in base64.
      const descriptors = quote(readFileSync(join(model, "descriptors.binpb"), "base64"));
      return shared(adapter, "protobuf-es.js", `descriptors: () => Uint8Array.from(atob(${descriptors}), (c) => c.charCodeAt(0))`);
    }
    default:
      return shared(adapter, library === "flatbuffers" ? "flatbuffers.js" : "trees.js");
  }
}

// With no folder, this only shows that the tools load.
if (folder) {
  mkdirSync(join(folder, "dist"));
  await bundle("page", `export * from "./browser/page/page.js";`, "page");
  /** @type {Record<string, {format: string, failure?: string}>} */
  const bundles = {};
  for (const [library, installed] of Object.entries(JSON.parse(readFileSync(join(folder, "js", "build.json"), "utf8")).folders)) {
    const adapter = join(installed, "adapter.js");
    bundles[library] = { format: (await import(pathToFileURL(adapter).href)).default.format };
    try {
      await bundle(library, await entryPoint(library, adapter), "library");
    } catch (error) {
      bundles[library].failure = String(error);
    }
  }
  writeFileSync(join(folder, "dist", "bundles.json"), JSON.stringify(bundles));
}
