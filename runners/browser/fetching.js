// The `fetch` command. Chromium takes a certificate to trust only as it starts, so it starts at the first request.
import { X509Certificate, createHash } from "node:crypto";
import { readFileSync } from "node:fs";

import { Switchboard } from "./switchboard.js";
import { Tab } from "./tab.js";

/** @typedef {import("../js/protocol.js").FetchRequest} FetchRequest */

/**
 * Trusts a server whose chain holds this certificate's key.
 * @param {string} pem
 */
function trusting(pem) {
  const key = new X509Certificate(pem).publicKey.export({ type: "spki", format: "der" });
  return `--ignore-certificate-errors-spki-list=${createHash("sha256").update(key).digest("base64")}`;
}

export class Client {
  #library;
  #message;
  /** @type {{tab: Tab, site: string, uploads: Set<string>, slowdown: number} | undefined} */
  #open;
  #switchboard = new Switchboard();
  /** What the page isn't told of its last request. */
  #hidden = { status: 0, failure: "" };

  /**
   * @param {string} library
   * @param {string} message
   */
  constructor(library, message) {
    this.#library = library;
    this.#message = message;
  }

  async close() {
    await this.#open?.tab.chromium.close();
    this.#open = undefined;
  }

  /** @param {FetchRequest} request */
  async #openFor({ url, root_ca }) {
    const { origin } = new URL(url);
    const site = `${origin} ${root_ca}`;
    if (this.#open?.site === site) return this.#open;
    await this.close();
    // The first two let the page close its connections.
    const tab = new Tab(origin, ["--enable-benchmarking", "--enable-net-benchmarking", ...(root_ca ? [trusting(root_ca)] : [])]);
    this.#open = { tab, site, uploads: new Set(), slowdown: 1 };
    await tab.open(this.#library, this.#message);
    // With no buffers, DevTools keeps no copy of a body.
    await tab.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1 });
    tab.chromium.on("Network.responseReceivedExtraInfo", ({ statusCode }) => (this.#hidden.status = statusCode));
    tab.chromium.on("Network.loadingFailed", ({ errorText }) => (this.#hidden.failure = ` (${errorText})`));
    return this.#open;
  }

  /**
   * @param {FetchRequest} request
   * @returns {Promise<object>}
   */
  async fetch(request) {
    this.#hidden = { status: 0, failure: "" };
    const { upload, headers = {} } = request;
    if (upload && (headers["Content-Encoding"] ?? "gzip") !== "gzip") {
      return { error: `a page can't apply ${headers["Content-Encoding"]}`, unsupported: true };
    }
    try {
      const { url, switched } = await this.#switchboard.route(request.url);
      const open = await this.#openFor({ ...request, url });
      const { tab, uploads } = open;
      if (upload && !uploads.has(upload)) await tab.call("keep", upload, readFileSync(upload, "base64"));
      if (upload) uploads.add(upload);
      const rate = request.cpu_slowdown || 1;
      if (rate !== open.slowdown) await tab.send("Emulation.setCPUThrottlingRate", { rate: (open.slowdown = rate) });
      // A page may not set Accept-Encoding or Cookie itself.
      await tab.send("Network.setExtraHTTPHeaders", { headers });
      if (request.new_connection || switched) await tab.evaluate("chrome.benchmarking.closeConnections()");
      const reply = await tab.call("send", { url, headers, upload });
      return reply.status === 0 ? { ...reply, status: this.#hidden.status } : reply;
    } catch (error) {
      return { error: /** @type {Error} */ (error).message + this.#hidden.failure };
    }
  }
}
