// A Chromium of its own with one page, which holds one library.
import { once } from "node:events";
import { readFileSync } from "node:fs";

import { Chromium } from "./chromium.js";

const blank = {
  responseCode: 200,
  body: btoa('<!doctype html><link rel="icon" href="data:,">'),
  // Only an isolated page gets a clock that ticks every 5 µs, not every 100.
  responseHeaders: [
    { name: "Content-Type", value: "text/html" },
    { name: "Cross-Origin-Opener-Policy", value: "same-origin" },
    { name: "Cross-Origin-Embedder-Policy", value: "require-corp" },
  ],
};

/** @param {string} name */
const script = (name) => readFileSync(new URL(`../dist/${name}.js`, import.meta.url), "utf8");

export class Tab {
  #session = "";

  /**
   * @param {string} origin
   * @param {string[]} [flags]
   */
  constructor(origin, flags = []) {
    this.origin = origin;
    this.chromium = new Chromium(new URL(origin).hostname.replace(/^\[|\]$/g, ""), flags);
  }

  /**
   * The page seems to come from the origin, so that no request there needs CORS. Nothing is sent to get it.
   * @param {string} library
   * @param {string} message
   */
  async open(library, message) {
    const { targetId } = await this.chromium.send("Target.createTarget", { url: "about:blank" });
    this.#session = (await this.chromium.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    await Promise.all([this.send("Fetch.enable"), this.send("Page.enable")]);
    this.chromium.once("Fetch.requestPaused", ({ requestId }) => this.send("Fetch.fulfillRequest", { requestId, ...blank }));
    const committed = once(this.chromium, "Page.frameNavigated");
    const { errorText } = await this.send("Page.navigate", { url: this.origin + "/" });
    if (errorText) throw new Error(`Chromium can't open a page at ${this.origin}: ${errorText}`);
    await committed;
    await this.send("Fetch.disable");
    await this.evaluate(`${script("page")};${script(library)};0`);
    await this.call("open", message);
    return this;
  }

  /**
   * @param {string} method
   * @param {object} [params]
   */
  send(method, params) {
    return this.chromium.send(method, params, this.#session);
  }

  /** @param {string} expression */
  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error((exceptionDetails.exception?.description ?? exceptionDetails.text).split("\n")[0]);
    return result.value;
  }

  /**
   * Calls a function of page/page.js.
   * @param {keyof typeof import("./page/page.js")} name
   * @param {unknown[]} args
   */
  call(name, ...args) {
    return this.evaluate(`page.${name}(...${JSON.stringify(args)})`);
  }
}
