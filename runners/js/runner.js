// The entry point. docs/runner-protocol.md is the contract.
import { describeLibraries, openCodec } from "./library.js";
import { converse, main, readFrames, writeOutput } from "./protocol.js";
import { prepare } from "./timing.js";

await main({
  list: async () => ({ runtime: `Node.js ${process.versions.node}`, libraries: await describeLibraries() }),

  async time(library, operation, message, input, output) {
    const { firstNs, checked, batch } = prepare(await openCodec(library, message), operation, readFrames(input));
    writeOutput(output, checked.splice(0));
    // Once glibc has freed a large block it keeps its pages, as in a long-lived process. Otherwise the page
    // faults of each call depend on what start-up happened to allocate.
    Buffer.allocUnsafeSlow(30 << 20);
    await converse(`ready ${firstNs}`, (line) => batch(JSON.parse(line)));
  },

  async fetch(library, message) {
    const { Client } = await import("./fetching.js");
    const client = new Client(await openCodec(library, message));
    await converse("ready", (line) => client.fetch(JSON.parse(line)));
    client.close();
  },
});
