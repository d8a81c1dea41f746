// The entry point. docs/runner-protocol.md is the contract.
import { createInterface } from "node:readline";

import { describeLibraries, openCodec } from "./library.js";

/** @param {string} line */
function print(line) {
  process.stdout.write(line + "\n");
}

/**
 * Prints the greeting, and then one line of JSON for each line on stdin.
 * @param {string} greeting
 * @param {(line: string) => object | Promise<object>} answer
 */
async function converse(greeting, answer) {
  print(greeting);
  for await (const line of createInterface({ input: process.stdin })) {
    print(JSON.stringify(await answer(line)));
  }
}

/** @param {string[]} args */
async function main([command, ...args]) {
  if (command === "list" && args.length === 0) {
    const runtime = `Node.js ${process.versions.node}`;
    print(JSON.stringify({ protocol: 1, runtime, fetch: true, libraries: await describeLibraries() }));
  } else if (command === "time" && args.length === 5) {
    const [library, operation, message, input, output] = args;
    const { prepare } = await import("./timing.js");
    const { firstNs, batch } = prepare(await openCodec(library, message), operation, input, output);
    await converse(`ready ${firstNs}`, (line) => batch(Number(line)));
  } else if (command === "fetch" && args.length === 2) {
    const { Client } = await import("./fetching.js");
    const client = new Client((await openCodec(args[0], args[1])).decode);
    await converse("ready", (line) => client.fetch(JSON.parse(line)));
    client.close();
  } else {
    throw new Error("usage: runner list | time LIBRARY OPERATION MESSAGE INPUT OUTPUT | fetch LIBRARY MESSAGE");
  }
}

try {
  await main(process.argv.slice(2));
} catch (error) {
  // Node's own report would open with a line of the library's source, not with the cause.
  console.error(error instanceof Error ? error.stack : error);
  process.exit(1);
}
