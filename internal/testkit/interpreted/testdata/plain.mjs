// Prints, as a line of JSON, the plain object that the server reads each message and file into.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [source, library, ...pairs] = process.argv.slice(2);
const { openCodec, openConversions } = await import(pathToFileURL(`${source}/library.js`));
const spell = (key, value) => (typeof value === "number" && !Number.isFinite(value) ? String(value) : value);
for (let i = 0; i < pairs.length; i += 2) {
  const { decode, load = decode } = await openCodec(library, pairs[i]);
  const { toPlain } = await openConversions(library, pairs[i]);
  console.log(JSON.stringify(toPlain(load(readFileSync(pairs[i + 1]))), spell));
}
