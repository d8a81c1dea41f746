// What an adapter provides, and how the harness finds it. A launch imports one adapter and no other.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { asInJSON } from "./plain.js";

/**
 * The calls that are timed, for one type of message.
 * @typedef {object} Codec
 * @property {(value: any) => Uint8Array} encode
 * @property {(bytes: Buffer) => unknown} decode
 * @property {(bytes: Buffer) => unknown} peek
 * @property {(bytes: Buffer) => unknown} [load] Makes encode's input, where decode builds no value.
 * @property {(response: Response) => Promise<unknown>} [read] Decodes a reply, where a browser has a call for it.
 */

/**
 * @typedef {object} Library
 * @property {string} format
 * @property {string} [package] The npm package whose version is reported. Without one it is V8's.
 * @property {boolean} [usual] Lists it first in its format, which makes it the default for fetch.
 * @property {string[]} traits
 * @property {boolean} [bytesAreViews] Decoded bytes fields point into the input.
 * @property {{feature: string, max?: number, reason: string}[]} limits
 * @property {(generated: typeof model, message: string) => Promise<Codec>} open
 * @property {(generated: typeof model, message: string) => Promise<Conversions>} [plain] For a server, where the
 *   library's values aren't plain objects.
 */

/**
 * @typedef {object} Conversions
 * @property {(plain: unknown) => unknown} fromPlain
 * @property {(value: unknown) => unknown} toPlain
 */

/** @param {string | URL} path */
const readJSON = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * The host writes this file. It names the folder where each library is installed with its adapter.
 * @type {{folders: Record<string, string>, hasBytes: boolean}}
 */
const build = readJSON(new URL("build.json", import.meta.url));

/** The generated code. */
const model = {
  /**
   * @param {string} file A module under model/, which has one export per type of message.
   * @param {string} message
   * @returns {Promise<any>}
   */
  async generated(file, message) {
    const found = (await import(`./model/${file}`)).messages.get(message);
    if (found === undefined) throw new Error(`no message named ${message}`);
    return found;
  },
  /** The path of the schema as one .proto file. */
  protoFile: fileURLToPath(new URL("model/model.proto", import.meta.url)),
  /** The schema as a FileDescriptorSet. */
  descriptors: () => readFileSync(new URL("model/descriptors.binpb", import.meta.url)),
};

/**
 * @param {string} name
 * @returns {Promise<Library>}
 */
async function importLibrary(name) {
  if (!Object.hasOwn(build.folders, name)) throw new Error(`no library named ${name}`);
  return (await import(pathToFileURL(join(build.folders[name], "adapter.js")).href)).default;
}

/**
 * @param {string} library
 * @param {string} message
 */
export async function openCodec(library, message) {
  return (await importLibrary(library)).open(model, message);
}

/**
 * @param {string} library
 * @param {string} message
 * @returns {Promise<Conversions>}
 */
export async function openConversions(library, message) {
  const { plain, format } = await importLibrary(library);
  const same = (/** @type {unknown} */ value) => value;
  if (format === "json") return { fromPlain: same, toPlain: same };
  if (!plain) return { fromPlain: (value) => asInJSON(value, BigInt), toPlain: same };
  const { fromPlain, toPlain } = await plain(model, message);
  return { fromPlain: (value) => fromPlain(asInJSON(value, Number)), toPlain };
}

export async function describeLibraries(v8 = process.versions.v8) {
  const rows = [];
  for (const [name, folder] of Object.entries(build.folders)) {
    const library = await importLibrary(name);
    const row = {
      name,
      version: library.package
        ? readJSON(join(folder, "node_modules", library.package, "package.json")).version
        : `V8 ${v8}`,
      format: library.format,
      operations: ["encode", "decode", "peek"],
      traits: library.bytesAreViews && build.hasBytes ? [...library.traits, "aliases-input"] : library.traits,
      limits: library.limits,
      converts: library.plain !== undefined,
    };
    if (library.usual) rows.unshift(row);
    else rows.push(row);
  }
  return rows;
}
