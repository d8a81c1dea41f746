const http = require("node:http");
const { askForGzip, readBody } = require("./gzip-replies.cjs");

(async () => {
  for (const url of process.argv.slice(2)) {
    const response = await new Promise((resolve) => http.get(url, { headers: askForGzip }, resolve));
    process.stdout.write(`${await readBody(response)}\n`);
  }
})();
