// What the generated conversions between plain objects and a library's values call.

/**
 * @param {any} object
 * @param {string} key
 */
export const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : null);

/**
 * @param {object} object
 * @param {(key: string) => string} key
 * @param {(value: unknown) => unknown} value
 */
export const mapEntries = (object, key, value) => Object.fromEntries(Object.entries(object).map(([k, v]) => [key(k), value(v)]));

/** Each reads a value as JSON spells it. @type {Record<string, (text: string) => unknown>} */
export const parse = {
  binary: (text) => Buffer.from(text, "base64"),
  instant: (text) => Math.floor(Date.parse(text) / 1000),
  span: (text) => parseInt(text, 10) || 0,
  nanos: (text) => Number((/\.(\d+)/.exec(text)?.[1] ?? "").padEnd(9, "0")) * (text.startsWith("-") ? -1 : 1) || 0,
  mask: (text) => (text ? text.replace(/[A-Z]/g, (letter) => "_" + letter.toLowerCase()).split(",") : []),
};

/** @param {number} nanos */
const fraction = (nanos) => (nanos ? "." + String(Math.abs(nanos)).padStart(9, "0").replace(/(000)+$/, "") : "");

/** Each spells a value as JSON does. @type {Record<string, (...value: any[]) => string>} */
export const spell = {
  binary: (bytes) => Buffer.from(bytes ?? []).toString("base64"),
  instant: (seconds, nanos) => new Date(seconds * 1000).toISOString().slice(0, 19) + fraction(nanos) + "Z",
  span: (seconds, nanos) => (seconds < 0 || nanos < 0 ? "-" : "") + Math.abs(seconds) + fraction(nanos) + "s",
  mask: (paths) => String(paths).replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()),
  key: (key) => String(key ?? ""),
  // protobufjs keeps a map's 64-bit key as its eight bytes.
  hashed: (key, signed) => String(Buffer.from(key, "latin1")[signed ? "readBigInt64LE" : "readBigUInt64LE"]()),
};

/**
 * Copies what JSON.stringify would write of a value, as the advised step does before any other format, since
 * their libraries ignore toJSON.
 * @param {any} value
 * @param {(whole: number) => unknown} wide Takes a whole number beyond 32 bits, which cbor-x and msgpackr
 *   write as a float unless it is a BigInt.
 * @returns {unknown}
 */
export function asInJSON(value, wide) {
  if (typeof value?.toJSON === "function") value = value.toJSON();
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return null;
    return Number.isSafeInteger(value) && (value >= 2 ** 32 || value < -(2 ** 31)) ? wide(value) : value;
  }
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => asInJSON(item, wide) ?? null);
  /** @type {Record<string, unknown>} */
  const copy = {};
  for (const key of Object.keys(value)) {
    const member = asInJSON(value[key], wide);
    if (key === "__proto__") Object.defineProperty(copy, key, { value: member, enumerable: true });
    else if (member !== undefined) copy[key] = member;
  }
  return copy;
}
