// What runs in the page. The driver calls these functions, and bytes pass between them as base64.
import { now, prepare, since } from "../../js/timing.js";

/** @type {import("../../js/library.js").Codec} */
let codec;
/** @type {ReturnType<typeof prepare>["batch"]} */
let timer;
/** The value in each file to upload. @type {Map<string, unknown>} */
const uploads = new Map();

/**
 * @param {string} text
 * @returns {any}
 */
function fromBase64(text) {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** @param {string} message */
export async function open(message) {
  codec = await /** @type {any} */ (globalThis).library.open(message);
}

/**
 * @param {string} operation
 * @param {string[]} messages
 */
export function start(operation, messages) {
  const { firstNs, checked, batch } = prepare(codec, operation, messages.map(fromBase64));
  timer = batch;
  return { firstNs, checked: checked.map((item) => (typeof item === "string" ? item : toBase64(item))) };
}

/** @param {number | string} order */
export const batch = (order) => timer(order);

/**
 * @param {string} file
 * @param {string} content
 */
export function keep(file, content) {
  uploads.set(file, (codec.load ?? codec.decode)(fromBase64(content)));
}

/**
 * @param {string} file
 * @param {string | undefined} encoding
 */
async function encode(file, encoding) {
  let start = now();
  let body = /** @type {Uint8Array<ArrayBuffer>} */ (codec.encode(uploads.get(file)));
  const times = { encode_ns: since(start), compress_ns: 0 };
  if (encoding === "gzip") {
    start = now();
    const compressed = /** @type {ReadableStream} */ (new Response(body).body).pipeThrough(new CompressionStream("gzip"));
    body = new Uint8Array(await new Response(compressed).arrayBuffer());
    times.compress_ns = since(start);
  }
  return { body, report: { ...times, bytes: body.length } };
}

/** @returns {Promise<PerformanceResourceTiming>} */
const nextTiming = () => new Promise((resolve) => {
  new PerformanceObserver((list, observer) => {
    observer.disconnect();
    resolve(/** @type {PerformanceResourceTiming} */ (list.getEntries()[0]));
  }).observe({ type: "resource" });
});

/** @param {Response} response */
const readBytes = async (response) => codec.decode(/** @type {any} */ (new Uint8Array(await response.arrayBuffer())));

/** @param {number} milliseconds */
const nanoseconds = (milliseconds) => Math.round(milliseconds * 1e6);

/** @param {import("../../js/protocol.js").FetchRequest} request */
export async function send({ url, headers = {}, upload }) {
  const sent = upload ? await encode(upload, headers["Content-Encoding"]) : undefined;
  const timing = nextTiming();
  const start = performance.now();
  const response = await fetch(url, { method: sent ? "POST" : "GET", body: sent?.body, headers, cache: "no-store", redirect: "manual" });
  const encoding = (response.headers.get("Content-Encoding") || "identity").toLowerCase();
  const decodes = response.status === 200 && !sent;
  const supported = ["identity", "gzip", "br", "zstd"].includes(encoding);
  let failure;
  await (decodes && supported ? (codec.read ?? readBytes)(response) : response.arrayBuffer()).catch((error) => (failure = error));
  const end = performance.now();
  // The next request must not find this one's timing.
  const { responseEnd, encodedBodySize, connectStart, secureConnectionStart, connectEnd } = await timing;
  if (!supported) return { error: `Chromium can't undo ${encoding}`, unsupported: true };
  if (failure) throw failure;

  // response.json() reads and parses in one call, so every format is split where the last byte came.
  const arrived = decodes ? Math.min(responseEnd, end) : end;
  const connected = secureConnectionStart || connectEnd;
  return {
    status: response.status,
    bytes: encodedBodySize,
    request_ns: nanoseconds(arrived - start),
    connect_ns: nanoseconds(connected - connectStart),
    tls_ns: nanoseconds(connectEnd - connected),
    decompress_ns: 0,
    decode_ns: decodes ? Math.max(1, nanoseconds(end - arrived)) : 0,
    content_type: response.headers.get("Content-Type") ?? "",
    server_timing: response.headers.get("Server-Timing") ?? "",
    ...sent?.report,
  };
}
