// Starts Chromium, and speaks the DevTools protocol over a pipe. Chromium exits when that pipe closes.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const quiet = [
  "--headless", "--no-startup-window", "--no-first-run", "--no-default-browser-check", "--disable-gpu", "--in-process-gpu", "--mute-audio",
  "--disable-background-networking", "--disable-component-update", "--disable-default-apps", "--disable-extensions", "--disable-sync",
  "--disable-component-extensions-with-background-pages", "--disable-domain-reliability", "--disable-breakpad", "--no-pings",
  "--no-proxy-server", "--password-store=basic", "--use-mock-keychain", "--disable-dev-shm-usage",
  "--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
  "--disable-features=" + [
    "LocalNetworkAccessChecks", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "SpareRendererForSitePerProcess",
    "Translate", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI",
  ],
];

export class Chromium extends EventEmitter {
  #child;
  #profile = mkdtempSync(join(tmpdir(), "whichwire-chromium-"));
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #nextId = 1;
  /** @type {Error | undefined} */
  #gone;
  #ended;

  /**
   * @param {string} host The only one whose name it may look up.
   * @param {string[]} flags
   */
  constructor(host, flags) {
    super();
    // It must open no connection ahead of a request.
    mkdirSync(join(this.#profile, "Default"));
    writeFileSync(join(this.#profile, "Default", "Preferences"), JSON.stringify({ net: { network_prediction_options: 2 } }));
    const args = [
      ...quiet, ...flags, "--remote-debugging-pipe", `--user-data-dir=${this.#profile}`, `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${host}`,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // it refuses to run as root with one
    ];
    this.#child = spawn(String(process.env.WHICHWIRE_CHROMIUM), args, { stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"] });
    process.on("exit", () => rmSync(this.#profile, { recursive: true, force: true, maxRetries: 3 }));

    let complaints = "";
    this.#child.stderr?.on("data", (text) => (complaints = (complaints + text).slice(-600)));
    this.#child.stdio[3]?.on("error", () => {}); // the exit says why
    this.#ended = once(this.#child, "exit").catch((error) => (complaints = error.message)).then(() => this.#fail(`Chromium ended: ${complaints}`));
    this.on("Inspector.targetCrashed", () => this.#fail("Chromium's page crashed"));

    let unread = "";
    /** @type {import("node:stream").Readable} */ (this.#child.stdio[4]).setEncoding("utf8").on("error", () => {}).on("data", (text) => {
      const parts = text.split("\0");
      parts[0] = unread + parts[0];
      unread = parts.pop();
      for (const part of parts) this.#receive(JSON.parse(part));
    });
  }

  /** @param {string} reason */
  #fail(reason) {
    this.#gone = new Error(reason);
    for (const { reject } of this.#waiting.values()) reject(this.#gone);
  }

  /** @param {{id?: number, result?: unknown, error?: {message: string}, method: string, params: unknown}} message */
  #receive({ id, result, error, method, params }) {
    if (id === undefined) return void this.emit(method, params);
    if (error) this.#waiting.get(id)?.reject(new Error(error.message));
    else this.#waiting.get(id)?.resolve(result);
    this.#waiting.delete(id);
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @param {string} [sessionId]
   * @returns {Promise<any>}
   */
  send(method, params = {}, sessionId = undefined) {
    if (this.#gone) return Promise.reject(this.#gone);
    const id = this.#nextId++;
    /** @type {import("node:stream").Writable} */ (this.#child.stdio[3]).write(JSON.stringify({ id, method, params, sessionId }) + "\0");
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async close() {
    this.#child.stdio[3]?.destroy();
    await this.#ended;
  }
}
