import { create, createFileRegistry, fromBinary, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

/** @type {import("../../library.js").Library} */
export default {
  format: "protobuf",
  package: "@bufbuild/protobuf",
  traits: [],
  bytesAreViews: true,
  limits: [{ feature: "message-depth", max: 100, reason: "protobuf-es stops at 100 levels of messages" }],
  async open(model, message) {
    const { fullName, peek } = await model.generated("protobuf-es.js", message);
    const schema = createFileRegistry(fromBinary(FileDescriptorSetSchema, model.descriptors())).getMessage(fullName);
    if (!schema) throw new Error(`the descriptors have no ${fullName}`);
    // create returns a message that is already built as it is.
    const encode = (/** @type {any} */ value) => toBinary(schema, create(schema, value));
    const decode = (/** @type {Buffer} */ bytes) => fromBinary(schema, bytes);
    return { encode, decode, peek: (bytes) => peek(fromBinary(schema, bytes)) };
  },
  plain: (model, message) => model.generated("protobuf-es-plain.js", message),
};
