// The `time` command: one checked pass over the messages, and then the timed loop.
import { readFileSync, writeFileSync } from "node:fs";

/** @param {string} path */
function readFrames(path) {
  const file = readFileSync(path);
  const messages = [];
  for (let at = 0; at < file.length; ) {
    const end = at + 4 + file.readUInt32LE(at);
    if (end > file.length) throw new Error(`${path} ends in the middle of a message`);
    // A copy is aligned, as a body from the network is.
    messages.push(Buffer.from(file.subarray(at + 4, end)));
    at = end;
  }
  if (messages.length === 0) throw new Error(`${path} holds no message`);
  return messages;
}

/**
 * Copies the bytes, which may live in a buffer that the library will use again.
 * @param {Uint8Array} bytes
 */
function frame(bytes) {
  const framed = Buffer.alloc(4 + bytes.length);
  framed.writeUInt32LE(bytes.length);
  framed.set(bytes, 4);
  return framed;
}

/**
 * Spells what peek read. BigInt, protobufjs's Long, NaN and the infinities are quoted.
 * @param {unknown} value
 */
function line(value) {
  const bare = value == null || typeof value === "boolean" || Number.isFinite(value);
  return Buffer.from(JSON.stringify(bare ? (value ?? null) : String(value)) + "\n");
}

/**
 * @param {(input: any) => unknown} call
 * @param {unknown[]} inputs
 */
function looper(call, inputs) {
  let next = 0;
  /** @type {unknown} */
  let last;

  /** @param {number} count */
  function run(count) {
    let at = next;
    for (let left = count; left > 0; left--) {
      // Every result escapes here, so V8 must build them all. Keeping one until the next, even in a local
      // variable, would make every collection copy it.
      last = call(inputs[at]);
      if (left > 1) last = undefined;
      if (++at === inputs.length) at = 0;
    }
    next = at;
  }

  /** @param {number} count */
  return (count) => {
    if (!Number.isSafeInteger(count) || count < 0) throw new Error("a batch needs a whole number of operations");
    const start = process.hrtime.bigint();
    run(count);
    const ns = Number(process.hrtime.bigint() - start);
    const sink = last === undefined ? 0 : 1;
    last = undefined;
    return { ns, sink };
  };
}

/**
 * Writes the output for the host to check.
 * @param {import("./library.js").Codec} codec
 * @param {string} operation
 * @param {string} input
 * @param {string} output
 * @returns The time of the operation's first call, and the function that times a batch.
 */
export function prepare(codec, operation, input, output) {
  if (operation !== "encode" && operation !== "decode" && operation !== "peek") {
    throw new Error(`no operation named ${operation}`);
  }
  const messages = readFrames(input);
  const load = codec.load ?? codec.decode;
  /** @type {(input: any) => unknown} */
  const call = codec[operation];
  const inputs = operation === "encode" ? messages.map((bytes) => load(bytes)) : messages;

  const start = process.hrtime.bigint();
  call(inputs[0]);
  const firstNs = process.hrtime.bigint() - start;

  const checked = messages.map((bytes, i) => {
    const result = call(inputs[i]);
    if (operation === "peek") return line(result);
    if (operation === "encode") return frame(/** @type {Uint8Array} */ (result));
    return frame(codec.encode(codec.load ? codec.load(bytes) : result));
  });
  writeFileSync(output, Buffer.concat(checked));
  // Once glibc has freed a large block it keeps its pages, as in a long-lived process. Otherwise the page
  // faults of each call depend on what start-up happened to allocate.
  Buffer.allocUnsafeSlow(30 << 20);
  return { firstNs, batch: looper(call, inputs) };
}
