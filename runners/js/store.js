// The data that the server holds, as plain objects, and the libraries that write and read it.
import { readFileSync } from "node:fs";

import { openCodec, openConversions } from "./library.js";
import { readFrames } from "./protocol.js";

/**
 * The keys of CONFIG that this server reads.
 * @typedef {object} Config
 * @property {string} listen
 * @property {{list: string, get: string}} routes
 * @property {{start: string, limit: string, default_limit: number}} paging
 * @property {{name: string, media_types: string[]}[]} formats
 * @property {string[]} libraries
 * @property {{json: string}} data
 * @property {string[]} keys
 * @property {{message: string, data: {json: string}, sent?: string}[]} payloads
 * @property {{page: string, origins: string}} [browser]
 * @property {boolean} etag
 * @property {boolean} as_sent
 * @property {string} objects
 * @property {Record<string, number>} levels
 * @property {{certificate: string, key: string}} [tls]
 * @property {{body_bytes: number}} limits
 */

/**
 * What the host knows of the schema. The list is the keys that lead to it, or null where there is none.
 * @typedef {{root: string, record: string, list: string[] | null}} Layout
 */

/**
 * A reply's value. Generated holds it in each library's own form, once that has been asked for.
 * Sent takes the place of its JSON.
 * @typedef {{message: string, plain: unknown, sent?: string, generated?: Record<string, unknown>}} Resource
 * @typedef {{encode: (value: unknown) => Uint8Array, decode: (bytes: Buffer) => unknown, build: (plain: unknown) => unknown}} Coder
 */

/**
 * @param {any} whole
 * @param {string[]} keys
 * @param {unknown[]} list
 * @returns {unknown}
 */
const withList = (whole, [key, ...rest], list) => (key === undefined ? list : { ...whole, [key]: withList(whole?.[key], rest, list) });

/** @param {string} contentType */
const bare = (contentType) => contentType.split(";", 1)[0].trim().toLowerCase();

export class Store {
  /** @type {Map<string, Resource>} */
  records = new Map();
  /** @type {Map<string, {message: string, samples: Map<string, Resource>}>} */
  payloads = new Map();
  /** @type {Map<string, string>} */
  formatOf = new Map();
  /** By format, and then by message. @type {Record<string, Record<string, Coder>>} */
  #coders = {};
  /** @type {Map<string, Resource>} */
  #pages = new Map();
  #whole;
  #list;
  #layout;
  #generated;

  /**
   * @param {Config} config
   * @param {Layout} layout
   * @param {Record<string, string>} chosen The library of each format.
   */
  constructor(config, layout, chosen) {
    this.#layout = layout;
    this.#generated = config.objects === "generated";
    this.#whole = JSON.parse(readFileSync(config.data.json, "utf8"));
    /** @type {unknown[]} */
    this.#list = layout.list ? (layout.list.reduce((value, key) => value?.[key], this.#whole) ?? []) : [this.#whole];
    config.keys.forEach((key, i) => {
      if (!this.records.has(key)) this.records.set(key, { message: layout.record, plain: this.#list[i] });
    });
    config.payloads.forEach(({ message, data, sent }, i) => {
      const texts = config.as_sent && sent ? readFrames(sent).map(String) : [];
      const samples = readFrames(data.json).map((bytes, j) => ({ message, plain: JSON.parse(bytes.toString()), sent: texts[j] }));
      this.payloads.set(String(i), { message, samples: new Map(samples.map((sample, j) => [String(j), sample])) });
    });

    const formats = config.formats.filter((format) => format.name in chosen);
    // A wildcard then finds a format's usual type before any alias.
    for (const { name, media_types } of formats) if (media_types.length > 0) this.formatOf.set(media_types[0], name);
    for (const { name, media_types } of formats) for (const type of media_types) this.formatOf.set(type, name);
    const types = [...this.formatOf.keys()];
    this.jsonTypes = types.filter((type) => this.formatOf.get(type) === "json");
    this.binaryTypes = types.filter((type) => !this.jsonTypes.includes(type));
    // Express matches a charset in Accept only to a type that has one.
    this.mediaTypes = types.map((type) => (this.jsonTypes.includes(type) ? `${type}; charset=utf-8` : type));
  }

  /** @param {Record<string, string>} chosen */
  async open(chosen) {
    const messages = new Set([this.#layout.root, this.#layout.record, ...[...this.payloads.values()].map((payload) => payload.message)]);
    for (const [format, library] of Object.entries(chosen)) {
      this.#coders[format] = {};
      for (const message of messages) {
        const { encode, decode, load = decode } = await openCodec(library, message);
        const { fromPlain, toPlain } = await openConversions(library, message);
        this.#coders[format][message] = this.#generated
          ? { encode, decode, build: (plain) => load(Buffer.from(encode(fromPlain(plain)))) }
          : { encode: (plain) => encode(fromPlain(plain)), decode: (bytes) => toPlain(load(bytes)), build: (plain) => plain };
      }
    }
    return this;
  }

  /**
   * @param {number} start
   * @param {number} limit
   */
  page(start, limit) {
    const { root, list } = this.#layout;
    const key = `${start} ${limit}`;
    const page = this.#pages.get(key) ?? { message: root, plain: list ? withList(this.#whole, list, this.#list.slice(start, start + limit)) : this.#whole };
    if (this.#pages.size > 64) this.#pages.clear();
    this.#pages.set(key, page);
    return page;
  }

  /**
   * @param {Resource} resource
   * @param {string} mediaType
   * @returns The value as the application holds it, and what encodes that.
   */
  outgoing(resource, mediaType) {
    const format = /** @type {string} */ (this.formatOf.get(bare(mediaType)));
    const { encode, build } = this.#coders[format][resource.message];
    if (!this.#generated) return { value: resource.plain, encode };
    resource.generated ??= {};
    return { value: (resource.generated[format] ??= build(resource.plain)), encode };
  }

  /**
   * @param {string} message
   * @param {string} [contentType]
   */
  decoder(message, contentType = "") {
    const format = this.formatOf.get(bare(contentType));
    return format ? this.#coders[format][message].decode : undefined;
  }
}
