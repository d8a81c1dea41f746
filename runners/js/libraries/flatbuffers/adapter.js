import { Builder, ByteBuffer } from "flatbuffers";

/** @type {import("../../library.js").Library} */
export default {
  format: "flatbuffers",
  package: "flatbuffers",
  traits: ["in-place", "reuses-buffer", "no-bounds-check"],
  bytesAreViews: true,
  limits: [{ feature: "leading-bom", reason: "flatbuffers drops U+FEFF from the start of a string" }],
  async open(model, message) {
    const { root, read, build, visit, peek } = await model.generated("flatbuffers.js", message);
    const builder = new Builder();
    const encode = (/** @type {any} */ value) => {
      builder.clear();
      builder.finish(build(builder, value));
      return builder.asUint8Array();
    };
    const decode = (/** @type {Buffer} */ bytes) => read(root(new ByteBuffer(bytes)));
    return {
      load: decode,
      encode,
      decode: (bytes) => visit(root(new ByteBuffer(bytes))),
      peek: (bytes) => peek(root(new ByteBuffer(bytes))),
    };
  },
  plain: (model, message) => model.generated("flatbuffers-plain.js", message),
};
