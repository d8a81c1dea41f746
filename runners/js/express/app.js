// The Express application. "Servers" in docs/runner-protocol.md is the contract.
import { STATUS_CODES } from "node:http";
import zlib from "node:zlib";

import compression from "compression";
import express from "express";
import onHeaders from "on-headers";

/**
 * @typedef {import("../store.js").Store} Store
 * @typedef {import("../store.js").Resource} Resource
 */

/**
 * @param {express.Response} res
 * @param {number} status
 * @param {string} detail
 */
function problem(res, status, detail) {
  const body = JSON.stringify({ title: STATUS_CODES[status], status, detail });
  res.status(status).type("application/problem+json").end(body);
}

/**
 * Puts the time from now until the headers go in Server-Timing.
 * @param {express.Response} res
 * @param {string} name
 */
function time(res, name) {
  const start = performance.now();
  onHeaders(res, () => res.setHeader("Server-Timing", `${name};dur=${(performance.now() - start).toFixed(4)}`));
}

/** Node.js has zstd from 22.15. */
export const codings = "zstdCompressSync" in zlib ? ["zstd", "br", "gzip"] : ["br", "gzip"];

/**
 * The compression package has no zstd.
 * @param {number} level
 * @returns {express.RequestHandler}
 */
const zstd = (level) => (req, res, next) => {
  if (!req.headers["accept-encoding"]?.startsWith("zstd")) return next();
  const { zstdCompressSync, constants } = /** @type {any} */ (zlib);
  const end = res.end.bind(res);
  res.end = (/** @type {any} */ body) => {
    if (!body || res.statusCode !== 200) return end(body);
    const compressed = zstdCompressSync(body, { params: { [constants.ZSTD_c_compressionLevel]: level } });
    res.set({ "Content-Encoding": "zstd", "Content-Length": compressed.length });
    return end(compressed);
  };
  next();
};

/**
 * Sends the host's page, and lets the pages of some origins call the server.
 * @param {{page: string, origins: string}} browser
 * @returns {express.RequestHandler}
 */
const forBrowsers = ({ page, origins }) => (req, res, next) => {
  const { origin = "", "access-control-request-method": method, "access-control-request-headers": headers = "" } = req.headers;
  res.vary("Origin");
  if (new RegExp(origins).test(origin)) {
    res.set({ "Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true", "Access-Control-Expose-Headers": "Server-Timing" });
    if (req.method === "OPTIONS" && method) {
      return res.set({ "Access-Control-Allow-Methods": method, "Access-Control-Allow-Headers": headers }).status(204).end();
    }
  }
  return req.path === "/whichwire" ? res.sendFile(page, { dotfiles: "allow" }) : next();
};

/**
 * Escapes all that Express would read as a pattern, but the {id}.
 * @param {string} route
 */
const pattern = (route) => route.split("{id}").map((part) => part.replace(/[^\w/-]/g, "\\$&")).join(':"id"');

/**
 * @param {import("../store.js").Config} config
 * @param {Store} store
 */
export function createApp(config, store) {
  const app = express();
  const { mediaTypes, binaryTypes } = store;
  const limit = config.limits.body_bytes;
  const { gzip: level = 6, br: quality = 4, zstd: zstdLevel = 3 } = config.levels;

  app.set("etag", config.etag ? "weak" : false);

  if (config.browser) app.use(forBrowsers(config.browser));

  // These three are the middleware that is advised, so that both cost the same.
  app.use((req, res, next) => {
    if (req.headers["accept-encoding"]) req.headers["accept-encoding"] = codings.filter((coding) => req.acceptsEncodings(coding)).join() || "identity";
    next();
  });

  app.use(compression({
    threshold: 0,
    level,
    brotli: { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: quality } },
    filter: (req, res) => res.statusCode === 200,
  }));

  if (codings.includes("zstd")) app.use(zstd(zstdLevel));

  // Reading Accept against a dozen types would cost more than it does in an app with two.
  let last = { accept: /** @type {string | undefined} */ (undefined), mediaType: /** @type {string | false} */ (mediaTypes[0]) };

  /** @param {express.Request} req */
  function negotiate(req) {
    const mediaType = req.accepts(mediaTypes);
    return (last = { accept: req.headers.accept, mediaType });
  }

  /**
   * @param {express.Request} req
   * @param {express.Response} res
   * @param {Resource | undefined} resource
   */
  function reply(req, res, resource) {
    if (!resource) return problem(res, 404, "there is no such record");
    const { mediaType } = req.headers.accept === last.accept ? last : negotiate(req);
    if (!mediaType) return problem(res, 406, `ask for one of ${[...store.formatOf.keys()].join(", ")}`);
    const { value, encode } = store.outgoing(resource, mediaType);
    time(res, "encode");
    res.vary("Accept").type(mediaType);
    if (config.etag) res.set("Cache-Control", "private, no-cache");
    if (binaryTypes.includes(mediaType)) return res.send(encode(value));
    const text = JSON.stringify(value);
    res.send(resource.sent ?? text);
  }

  /** @type {express.RequestHandler} */
  const notAllowed = (req, res) => problem(res, 405, `${req.method} isn't allowed here`);

  app.route(pattern(config.routes.list)).get((req, res) => {
    const { start, limit, default_limit } = config.paging;
    const query = req.query;
    const wrong = [start, limit].find((name) => name in query && !/^\d+$/.test(String(query[name])));
    if (wrong) return problem(res, 400, `${wrong} must be a whole number, 0 or more`);
    reply(req, res, store.page(Number(query[start] ?? 0), Number(query[limit] ?? (default_limit || Infinity))));
  }).all(notAllowed);

  app.route(pattern(config.routes.get))
    .get((req, res) => reply(req, res, store.records.get(/** @type {any} */ (req.params).id)))
    .all(notAllowed);

  app.route("/whichwire/payloads/:payload/:sample")
    .get((req, res) => reply(req, res, store.payloads.get(req.params.payload)?.samples.get(req.params.sample)))
    .all(notAllowed);

  const parsers = [express.json({ type: store.jsonTypes, strict: false, limit }), express.raw({ type: binaryTypes, limit })];

  app.route("/whichwire/payloads/:payload").post((req, res, next) => {
    time(res, "decode");
    next();
  }, ...parsers, (req, res) => {
    const payload = store.payloads.get(req.params.payload);
    if (!payload) return problem(res, 404, "there is no such payload");
    const decode = store.decoder(payload.message, req.get("Content-Type"));
    if (!decode) return problem(res, 415, `send one of ${[...store.formatOf.keys()].join(", ")}`);
    try {
      if (Buffer.isBuffer(req.body)) req.body = decode(req.body);
    } catch {
      return problem(res, 400, "the body doesn't decode");
    }
    res.status(204).end();
  }).all(notAllowed);

  app.get("/healthz", (req, res) => res.send("ok"));
  app.use((req, res) => problem(res, 404, "there is no such path"));

  /** A parser's own message would quote the body. @type {express.ErrorRequestHandler} */
  const failed = (error, req, res, next) => {
    if (res.headersSent) return next(error);
    if (!error.status) console.error(error);
    problem(res, error.status ?? 500, error.status ? `the request can't be read (${error.type ?? error.code ?? error.name})` : "the server failed");
  };
  return app.use(failed);
}
