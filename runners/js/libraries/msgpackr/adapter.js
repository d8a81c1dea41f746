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
    return {
      encode: (value) => packr.pack(value),
      decode: (bytes) => packr.unpack(bytes),
      peek: (bytes) => peek(packr.unpack(bytes)),
    };
  },
};
