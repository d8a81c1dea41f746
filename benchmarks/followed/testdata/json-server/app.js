// json-server as its README mounts it, with its own compression drawn out so that a step can replace it.
/* eslint-disable no-unused-vars -- a step may need these */
const zlib = require("node:zlib");
const compression = require("compression");
const jsonServer = require("json-server");

const app = jsonServer.create();
// replace: in place of the compression that is there
if (!process.argv.includes("--no-gzip")) app.use(compression());
// end of replace
app.use(jsonServer.defaults({ noGzip: true, logger: false }));
// paste: before your routes
app.use(jsonServer.router("db.json"));
app.listen(process.env.PORT, "127.0.0.1");
