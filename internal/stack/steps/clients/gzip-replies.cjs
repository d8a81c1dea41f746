const { buffer } = require("node:stream/consumers");
const { promisify } = require("node:util");
const gunzip = promisify(require("node:zlib").gunzip);

exports.askForGzip = { "Accept-Encoding": "gzip" };

/** @param {import("node:http").IncomingMessage} response */
exports.readBody = async (response) => {
  const body = await buffer(response);
  const compressed = response.headers["content-encoding"] === "gzip" && body.length > 0;
  return compressed ? gunzip(body) : body;
};
