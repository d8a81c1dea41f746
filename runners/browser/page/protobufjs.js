// protobufjs in a page, on the static code that pbjs writes.
export default {
  /**
   * @param {{root: any, generated: (file: string, message: string) => any}} model
   * @param {string} message
   * @returns {Promise<import("../../js/library.js").Codec>}
   */
  async open(model, message) {
    /** @type {{fullName: string, peek: (value: unknown) => unknown}} */
    const { fullName, peek } = model.generated("protobufjs.js", message);
    const type = fullName.split(".").reduce((space, name) => space[name], model.root);
    return {
      encode: (value) => type.encode(value).finish(),
      decode: (bytes) => type.decode(bytes),
      peek: (bytes) => peek(type.decode(bytes)),
    };
  },
};
