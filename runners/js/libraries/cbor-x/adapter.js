import { Encoder } from "cbor-x";

/** @type {import("../../library.js").Library} */
export default {
  format: "cbor",
  package: "cbor-x",
  traits: ["untyped"],
  bytesAreViews: true,
  limits: [{ feature: "proto-key", reason: "cbor-x renames the key __proto__" }],
  async open(model, message) {
    const peek = await model.generated("trees.js", message);
    const cbor = new Encoder({ useRecords: false, mapsAsObjects: true, variableMapSize: true, tagUint8Array: false });
    const encode = (/** @type {any} */ value) => cbor.encode(value);
    const decode = (/** @type {Buffer} */ bytes) => cbor.decode(bytes);
    return { encode, decode, peek: (bytes) => peek(cbor.decode(bytes)) };
  },
};
