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
 * Returns what runs a number of calls, and tells whether the last had a result. It must name nothing
 * outside itself, since each operation runs a copy of its source.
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
    run(count);
    const sink = last === undefined ? 0 : 1;
    last = undefined;
    return sink;
  };
}

/**
 * @param {import("./library.js").Codec} codec
 * @param {string} operation
 * @param {any[]} messages
 */
function begin(codec, operation, messages) {
  if (operation !== "encode" && operation !== "decode" && operation !== "peek") {
    throw new Error(`no operation named ${operation}`);
  }
  const load = codec.load ?? codec.decode;
  /** @type {(input: any) => unknown} */
  const call = codec[operation];
  const inputs = operation === "encode" ? messages.map((bytes) => load(bytes)) : messages;
  // V8 optimises a loop for the function that it has seen there, so no two operations share one.
  /** @type {ReturnType<typeof looper>} */
  const loop = new Function(`return ${looper} // ${operation}`)()(call, inputs);
  return { call, inputs, loop };
}

/**
 * @param {import("./library.js").Codec} codec
 * @param {string} operation
 * @param {any[]} messages
 * @returns The time of the operation's first call, the output for the host to check, and what answers
 *   the host's lines: a number of operations to time, or the operation to switch to.
 */
export function prepare(codec, operation, messages) {
  const { call, inputs, loop: first } = begin(codec, operation, messages);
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

  const loops = { [operation]: first };
  let loop = first;
  /** @param {number | string} order */
  function batch(order) {
    if (typeof order === "string") {
      loop = loops[order] ??= begin(codec, order, messages).loop;
      return { ns: 0 };
    }
    if (!Number.isSafeInteger(order) || order < 0) throw new Error("a batch needs a whole number of operations");
    const start = now();
    const sink = loop(order);
    return { ns: since(start), sink };
  }
  return { firstNs, checked, batch };
}
