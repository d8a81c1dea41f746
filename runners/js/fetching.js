// The `fetch` command, on node:http. The global fetch can't be told to open a new connection, and it
// hides the body's length on the wire.
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import tls from "node:tls";
import zlib from "node:zlib";

import { now, since } from "./timing.js";

/** @typedef {import("./protocol.js").FetchRequest} FetchRequest */

/** @type {Map<string, ((body: Buffer) => Buffer) | undefined>} */
const decompressors = new Map();
decompressors.set("gzip", zlib.gunzipSync);
decompressors.set("br", zlib.brotliDecompressSync);
decompressors.set("zstd", zlib.zstdDecompressSync); // missing before Node.js 22.15

/** @type {Map<string, (body: Uint8Array, level?: number) => Buffer>} */
const compressors = new Map();
compressors.set("gzip", (body, level) => zlib.gzipSync(body, { level }));
// Brotli's own default, 11, is meant for files that are compressed once.
compressors.set("br", (body, level = 4) => zlib.brotliCompressSync(body, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: level } }));

class Unsupported extends Error {}

export class Client {
  #codec;
  #plain = new http.Agent({ keepAlive: true });
  /** An agent for each certificate to trust. @type {Map<string | undefined, https.Agent>} */
  #secure = new Map();
  /** The value in each file to upload. @type {Map<string, unknown>} */
  #uploads = new Map();

  /** @param {import("./library.js").Codec} codec */
  constructor(codec) {
    this.#codec = codec;
  }

  close() {
    for (const agent of [this.#plain, ...this.#secure.values()]) agent.destroy();
  }

  /**
   * @param {FetchRequest} request
   * @returns {Promise<object>}
   */
  async fetch(request) {
    try {
      if (request.new_connection) {
        this.close();
        // An agent forgets a socket only once it has closed.
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
      return await (request.upload ? this.#upload(request, request.upload) : this.#download(request));
    } catch (error) {
      return error instanceof Unsupported ? { error: error.message, unsupported: true } : { error: String(error) };
    }
  }

  /** @param {FetchRequest} request */
  async #download(request) {
    const { reply, body, encoding } = await this.#send(request);
    if (reply.status !== 200) return reply;
    let message = body;
    if (encoding !== "identity") {
      const decompress = decompressors.get(encoding);
      if (!decompress) throw new Unsupported(`Node.js ${process.versions.node} can't undo ${encoding}`);
      const start = now();
      message = decompress(body);
      reply.decompress_ns = since(start);
    }
    const start = now();
    this.#codec.decode(message);
    reply.decode_ns = since(start);
    return reply;
  }

  /**
   * @param {FetchRequest} request
   * @param {string} file
   */
  async #upload(request, file) {
    const { load, decode, encode } = this.#codec;
    if (!this.#uploads.has(file)) this.#uploads.set(file, (load ?? decode)(readFileSync(file)));
    const value = this.#uploads.get(file);
    let start = now();
    let body = encode(value);
    const times = { encode_ns: since(start), compress_ns: 0 };
    const encoding = request.headers?.["Content-Encoding"] ?? "identity";
    if (encoding !== "identity") {
      const compress = compressors.get(encoding);
      if (!compress) throw new Unsupported(`Node.js ${process.versions.node} can't apply ${encoding}`);
      start = now();
      body = compress(body, request.level || undefined);
      times.compress_ns = since(start);
    }
    return { ...(await this.#send(request, body)).reply, ...times, bytes: body.length };
  }

  /** @param {string | undefined} ca */
  #trusting(ca) {
    // With no sessions to resume, every new connection pays for a full handshake.
    const agent = this.#secure.get(ca) ?? new https.Agent({ keepAlive: true, maxCachedSessions: 0, secureContext: tls.createSecureContext({ ca }) });
    this.#secure.set(ca, agent);
    return agent;
  }

  /**
   * @param {FetchRequest} request
   * @param {Uint8Array} [upload]
   */
  async #send({ url, headers, root_ca }, upload) {
    const [transport, agent] = url.startsWith("https:") ? [https, this.#trusting(root_ca || undefined)] : [http, this.#plain];
    const setUp = { connect_ns: 0, tls_ns: 0 };
    const start = now();
    /** @type {{response: http.IncomingMessage, body: Buffer}} */
    const { response, body } = await new Promise((resolve, reject) => {
      const request = transport.request(url, { method: upload ? "POST" : "GET", headers, agent }, (response) => {
        /** @type {Buffer[]} */
        const chunks = [];
        response.on("data", (chunk) => chunks.push(chunk));
        response.on("end", () => resolve({ response, body: Buffer.concat(chunks) }));
        response.on("error", reject);
      });
      request.on("socket", (socket) => {
        if (request.reusedSocket) return;
        socket.once("connect", () => (setUp.connect_ns = since(start)));
        socket.once("secureConnect", () => (setUp.tls_ns = since(start) - setUp.connect_ns));
      });
      request.on("error", reject).end(upload);
    });
    const reply = {
      request_ns: since(start),
      ...setUp,
      status: response.statusCode,
      bytes: body.length,
      decompress_ns: 0,
      decode_ns: 0,
      content_type: response.headers["content-type"] ?? "",
      server_timing: response.headers["server-timing"] ?? "",
    };
    return { reply, body, encoding: (response.headers["content-encoding"] || "identity").toLowerCase() };
  }
}
