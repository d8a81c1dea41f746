// The files and lines of docs/runner-protocol.md.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** @param {string} path */
export function readFrames(path) {
  const file = readFileSync(path);
  const messages = [];
  for (let at = 0; at < file.length; ) {
    const end = at + 4 + file.readUInt32LE(at);
    if (end > file.length) throw new Error(`${path} ends in the middle of a message`);
    // A copy is aligned, as a body from the network is.
    messages.push(Buffer.from(file.subarray(at + 4, end)));
    at = end;
  }
  if (messages.length === 0) throw new Error(`${path} holds no message`);
  return messages;
}

/** @param {Uint8Array} bytes */
function frame(bytes) {
  const framed = Buffer.alloc(4 + bytes.length);
  framed.writeUInt32LE(bytes.length);
  framed.set(bytes, 4);
  return framed;
}

/**
 * @param {string} path
 * @param {(string | Uint8Array)[]} checked Lines of JSON, or messages.
 */
export function writeOutput(path, checked) {
  writeFileSync(path, Buffer.concat(checked.map((item) => (typeof item === "string" ? Buffer.from(item + "\n") : frame(item)))));
}

/** @param {string} line */
export function print(line) {
  process.stdout.write(line + "\n");
}

/**
 * Prints the greeting, and then one line of JSON for each line on stdin.
 * @param {string} greeting
 * @param {(line: string) => object | Promise<object>} answer
 */
export async function converse(greeting, answer) {
  print(greeting);
  for await (const line of createInterface({ input: process.stdin })) {
    print(JSON.stringify(await answer(line)));
  }
}

/**
 * A line of the fetch command.
 * @typedef {object} FetchRequest
 * @property {string} url
 * @property {Record<string, string>} [headers]
 * @property {boolean} [new_connection]
 * @property {string} [root_ca]
 * @property {string} [upload]
 * @property {number} [level]
 * @property {number} [cpu_slowdown]
 */

/**
 * Runs the command that the arguments name.
 * @param {{list: () => Promise<object>, time: (...args: string[]) => Promise<void>, fetch: (...args: string[]) => Promise<void>}} commands
 */
export async function main(commands) {
  const [command, ...args] = process.argv.slice(2);
  try {
    if (command === "list" && args.length === 0) print(JSON.stringify({ protocol: 1, fetch: true, ...(await commands.list()) }));
    else if (command === "time" && args.length === 5) await commands.time(...args);
    else if (command === "fetch" && args.length === 2) await commands.fetch(...args);
    else throw new Error("usage: runner list | time LIBRARY OPERATION MESSAGE INPUT OUTPUT | fetch LIBRARY MESSAGE");
  } catch (error) {
    // Node's own report would open with a line of the library's source, not with the cause.
    console.error(error instanceof Error ? error.stack : error);
    process.exit(1);
  }
}
