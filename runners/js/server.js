// The server's entry point. "Servers" in docs/runner-protocol.md is the contract.
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { pathToFileURL } from "node:url";

import { describeLibraries } from "./library.js";
import { print } from "./protocol.js";
import { Store } from "./store.js";

/** @type {import("./store.js").Config} */
const config = JSON.parse(readFileSync(process.argv[2], "utf8"));
/** The host writes this file. @type {import("./store.js").Layout & {app: string}} */
const layout = JSON.parse(readFileSync(new URL("server.json", import.meta.url), "utf8"));
/** @type {typeof import("./express/app.js")} */
const { codings, createApp } = await import(pathToFileURL(layout.app).href);

const plainLimit = { feature: "int53", reason: "a plain object rounds integers beyond 2^53; quote them in the JSON" };
const conversionLimit = { feature: "any", reason: "the Express server can't build an Any from a plain object" };
const libraries = (await describeLibraries()).map(({ converts, limits, ...library }) => ({
  ...library,
  limits: [...limits, plainLimit, ...(converts ? [conversionLimit] : [])],
}));

/** @type {Record<string, string>} */
const chosen = {};
for (const { name, format } of [...libraries.filter(({ name }) => config.libraries.includes(name)), ...libraries]) chosen[format] ??= name;

const app = createApp(config, await new Store(config, layout, chosen).open(chosen));
const server = config.tls ? https.createServer({ cert: config.tls.certificate, key: config.tls.key }, app) : http.createServer(app);
// A slow network or a pause between turns must not cost a client its connection.
server.keepAliveTimeout = 120_000;

server.on("error", (error) => {
  console.error(`can't listen on ${config.listen}: ${error.message}; choose another address with --listen`);
  process.exit(2);
});
const colon = config.listen.lastIndexOf(":");
server.listen(Number(config.listen.slice(colon + 1)), config.listen.slice(0, colon).replace(/^\[|\]$/g, ""), () => {
  const { address, family, port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  print(JSON.stringify({
    protocol: 1,
    runtime: `Node.js ${process.versions.node}`,
    http: `${family === "IPv6" ? `[${address}]` : address}:${port}`,
    grpc: "",
    libraries,
    chosen,
    operations: ["list", "get", "accept"],
    transports: ["http1"],
    compressions: ["none", ...codings],
    features: ["tls", "payloads", "objects", "etag", "as-sent", "browser"],
  }));
});

process.stdin.resume().on("end", () => {
  server.close(() => process.exit());
  setTimeout(() => process.exit(), 2000);
});
