// JSON in a page. Decoding starts from bytes in memory, as for every format. A fetch calls response.json().
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @type {Pick<import("../../js/library.js").Library, "open">} */
export default {
  async open(model, message) {
    const peek = await model.generated("trees.js", message);
    return {
      encode: (value) => encoder.encode(JSON.stringify(value)),
      decode: (bytes) => JSON.parse(decoder.decode(bytes)),
      peek: (bytes) => peek(JSON.parse(decoder.decode(bytes))),
      read: (response) => response.json(),
    };
  },
};
