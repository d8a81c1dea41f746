// The entry point. It speaks docs/runner-protocol.md, and leaves the work to a page in Chromium.
import { existsSync } from "node:fs";

import { describeLibraries } from "../js/library.js";
import { converse, main, readFrames, writeOutput } from "../js/protocol.js";
import { Client } from "./fetching.js";
import { Tab } from "./tab.js";

await main({
  async list() {
    const { chromium } = new Tab("http://localhost");
    const { product, jsVersion } = await chromium.send("Browser.getVersion");
    await chromium.close();
    const libraries = (await describeLibraries(jsVersion)).filter(({ name }) => existsSync(new URL(`../dist/${name}.js`, import.meta.url)));
    return { runtime: `Chromium ${product.split("/")[1]}`, switches: true, libraries };
  },

  async time(library, operation, message, input, output) {
    const tab = await new Tab("http://localhost").open(library, message);
    /** @type {{firstNs: number, checked: string[]}} */
    const { firstNs, checked } = await tab.call("start", operation, readFrames(input).map((bytes) => bytes.toString("base64")));
    writeOutput(output, operation === "peek" ? checked : checked.map((text) => Buffer.from(text, "base64")));
    await converse(`ready ${firstNs}`, (line) => tab.call("batch", JSON.parse(line)));
    await tab.chromium.close();
  },

  async fetch(library, message) {
    const client = new Client(library, message);
    await converse("ready", (line) => client.fetch(JSON.parse(line)));
    await client.close();
  },
});
