import { Packr } from "msgpackr";

/** @type {import("../../library.js").Library} */
export default {
  format: "msgpack",
  package: "msgpackr",
  traits: ["untyped"],
  bytesAreViews: true,
  limits: [{ feature: "proto-key", reason: "msgpackr renames the key __proto__" }],
  async open(model, message) {
    const peek = await model.generated("trees.js", message);
    const packr = new Packr({ useRecords: false, mapsAsObjects: true, variableMapSize: true });
    const encode = (/** @type {any} */ value) => packr.pack(value);
    const decode = (/** @type {Buffer} */ bytes) => packr.unpack(bytes);
    return { encode, decode, peek: (bytes) => peek(packr.unpack(bytes)) };
  },
};
