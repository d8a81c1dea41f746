import protobuf from "protobufjs";
import "protobufjs/ext/descriptor.js";

/** @type {import("../../library.js").Library} */
export default {
  format: "protobuf",
  package: "protobufjs",
  usual: true,
  traits: [],
  bytesAreViews: true,
  limits: [{ feature: "message-depth", max: 101, reason: "protobufjs stops 100 levels below the root message" }],
  async open(model, message) {
    const { fullName, peek } = await model.generated("protobufjs.js", message);
    const type = protobuf.Root.fromDescriptor(model.descriptors(), { keepCase: true }).lookupType(fullName);
    return {
      encode: (value) => type.encode(value).finish(),
      decode: (bytes) => type.decode(bytes),
      peek: (bytes) => peek(type.decode(bytes)),
    };
  },
};
