import protobuf from "protobufjs";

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
    // Decoding a descriptor set first would leave V8 with slower code for the reader that is then timed.
    const type = new protobuf.Root().loadSync(model.protoFile, { keepCase: true }).lookupType(fullName);
    const encode = (/** @type {any} */ value) => type.encode(value).finish();
    const decode = (/** @type {Buffer} */ bytes) => type.decode(bytes);
    return { encode, decode, peek: (bytes) => peek(type.decode(bytes)) };
  },
  // An app hands its objects to fromObject, as the manual says. Only their keys and timestamps are mapped first.
  async plain(model, message) {
    const { fullName } = await model.generated("protobufjs.js", message);
    const { fromPlain, toPlain } = await model.generated("protobufjs-plain.js", message);
    const type = new protobuf.Root().loadSync(model.protoFile, { keepCase: true }).lookupType(fullName);
    return { fromPlain: (value) => type.fromObject(fromPlain(value)), toPlain };
  },
};
