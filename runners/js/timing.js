// The `time` command: one checked pass over the messages, and then the timed loop. A browser runs this too.

/** In nanoseconds. */
export const now = () => performance.now() * 1e6;

/** @param {number} start */
export const since = (start) => Math.max(1, Math.round(now() - start));

/**
 * Spells what peek read. BigInt, protobufjs's Long, NaN and the infinities are quoted.
 * @param {unknown} value
 */
function line(value) {
  const bare = value == null || typeof value === "boolean" || Number.isFinite(value);
  return JSON.stringify(bare ? (value ?? null) : String(value));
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
    const start = now();
    run(count);
    const ns = since(start);
    const sink = last === undefined ? 0 : 1;
    last = undefined;
    return { ns, sink };
  };
}

/**
 * @param {import("./library.js").Codec} codec
 * @param {string} operation
 * @param {any[]} messages
 * @returns The time of the operation's first call, the output for the host to check, and what times a batch.
 */
export function prepare(codec, operation, messages) {
  if (operation !== "encode" && operation !== "decode" && operation !== "peek") {
    throw new Error(`no operation named ${operation}`);
  }
  const load = codec.load ?? codec.decode;
  /** @type {(input: any) => unknown} */
  const call = codec[operation];
  const inputs = operation === "encode" ? messages.map((bytes) => load(bytes)) : messages;

  const start = now();
  call(inputs[0]);
  const firstNs = since(start);

  const checked = messages.map((bytes, i) => {
    const result = call(inputs[i]);
    if (operation === "peek") return line(result);
    const encoded = operation === "encode" ? result : codec.encode(codec.load ? codec.load(bytes) : result);
    // A copy, since the library may use its buffer again.
    return new Uint8Array(/** @type {Uint8Array} */ (encoded));
  });
  return { firstNs, checked, batch: looper(call, inputs) };
}
