// One local port that leads to whichever other one a request is for. Each emulated link has a port of its own, and
// a page belongs to one origin, so without this Chromium would start again, cold, for every sample.
import { once } from "node:events";
import { connect, createServer } from "node:net";

const LOOPBACK = "127.0.0.1";

export class Switchboard {
  #port = "";
  /** @type {Set<import("node:net").Socket>} */
  #sockets = new Set();
  #server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: LOOPBACK, port: Number(this.#port), noDelay: true });
    for (const [socket, other] of [[near, far], [far, near]]) {
      this.#sockets.add(socket.unref());
      socket.on("error", () => other.destroy()).on("close", () => this.#sockets.delete(socket));
      socket.pipe(other);
    }
  }).unref();

  /**
   * Returns the URL to fetch in place of one, and whether it now leads to another server. Only a port on loopback is
   * switched, since a name must stay in Host and match its certificate.
   * @param {string} address
   */
  async route(address) {
    const url = new URL(address);
    if (url.hostname !== LOOPBACK || !url.port) return { url: address, switched: false };
    if (!this.#server.listening) await once(this.#server.listen(0, LOOPBACK), "listening");
    const switched = url.port !== this.#port;
    if (switched) for (const socket of this.#sockets) socket.destroy();
    this.#port = url.port;
    url.port = String(/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port);
    return { url: url.href, switched };
  }
}
