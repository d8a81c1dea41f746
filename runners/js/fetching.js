// The `fetch` command, on node:http. The global fetch can't be told to open a new connection, and it
// hides the body's length on the wire.
import http from "node:http";
import https from "node:https";
import tls from "node:tls";
import zlib from "node:zlib";

/** @type {Map<string, ((body: Buffer) => Buffer) | undefined>} */
const decompressors = new Map();
decompressors.set("gzip", zlib.gunzipSync);
decompressors.set("br", zlib.brotliDecompressSync);
decompressors.set("zstd", zlib.zstdDecompressSync); // missing before Node.js 22.15

const now = process.hrtime.bigint;

export class Client {
  #decode;
  #plain = new http.Agent({ keepAlive: true });
  // With no sessions to resume, every new connection pays for a full handshake.
  #secure = new https.Agent({ keepAlive: true, maxCachedSessions: 0, secureContext: tls.createSecureContext() });

  /** @param {(bytes: Buffer) => unknown} decode */
  constructor(decode) {
    this.#decode = decode;
  }

  close() {
    this.#plain.destroy();
    this.#secure.destroy();
  }

  /**
   * @param {{url: string, headers?: Record<string, string>, new_connection?: boolean}} request
   * @returns {Promise<object>}
   */
  async fetch(request) {
    try {
      if (request.new_connection) {
        this.close();
        // An agent forgets a socket only once it has closed.
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
      const url = new URL(request.url);
      const start = now();
      const { response, body } = await this.#get(url, request.headers ?? {});
      const reply = {
        status: response.statusCode,
        bytes: body.length,
        request_ns: Number(now() - start),
        decompress_ns: 0,
        decode_ns: 0,
        content_type: response.headers["content-type"] ?? "",
        server_timing: response.headers["server-timing"] ?? "",
      };
      if (response.statusCode !== 200) return reply;

      let message = body;
      const encoding = (response.headers["content-encoding"] || "identity").toLowerCase();
      if (encoding !== "identity") {
        const decompress = decompressors.get(encoding);
        if (!decompress) return { error: `Node.js ${process.versions.node} can't undo ${encoding}`, unsupported: true };
        const before = now();
        message = decompress(body);
        reply.decompress_ns = Number(now() - before);
      }
      const before = now();
      this.#decode(message);
      reply.decode_ns = Number(now() - before);
      return reply;
    } catch (error) {
      return { error: String(error) };
    }
  }

  /**
   * @param {URL} url
   * @param {Record<string, string>} headers
   * @returns {Promise<{response: http.IncomingMessage, body: Buffer}>}
   */
  #get(url, headers) {
    return new Promise((resolve, reject) => {
      const [transport, agent] = url.protocol === "https:" ? [https, this.#secure] : [http, this.#plain];
      const request = transport.get(url, { headers, agent }, (response) => {
        /** @type {Buffer[]} */
        const chunks = [];
        response.on("data", (chunk) => chunks.push(chunk));
        response.on("end", () => resolve({ response, body: Buffer.concat(chunks) }));
        response.on("error", reject);
      });
      request.on("error", reject);
    });
  }
}
