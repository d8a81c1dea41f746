/** @type {import("../../library.js").Library} */
export default {
  format: "json",
  traits: ["untyped"],
  limits: [{ feature: "int53", reason: "JSON.parse rounds integers beyond 2^53; quote them in the JSON" }],
  async open(model, message) {
    const peek = await model.generated("trees.js", message);
    return {
      encode: (value) => Buffer.from(JSON.stringify(value)),
      decode: (bytes) => JSON.parse(bytes.toString()),
      peek: (bytes) => peek(JSON.parse(bytes.toString())),
    };
  },
};
