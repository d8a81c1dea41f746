// Prints what decode returns: the sum of the numbers that it read and the lengths of the strings.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [source, library, file] = process.argv.slice(2);
const { openCodec } = await import(pathToFileURL(`${source}/library.js`));
console.log((await openCodec(library, "Order")).decode(readFileSync(file)));
