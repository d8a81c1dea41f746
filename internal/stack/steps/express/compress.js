const secretPaths = ["/session"];
const skippedTypes = ["text/event-stream", "text/plain", "text/html"];

function isCompressible(req, res) {
  const type = String(res.get("Content-Type"));
  if (skippedTypes.some((skipped) => type.startsWith(skipped))) return false;
  return compression.filter(req, res) || /cbor|msgpack|protobuf|flatbuffers/.test(type);
}

app.use((req, res, next) => {
  const isSecret = secretPaths.some((path) => req.path.toLowerCase().startsWith(path.toLowerCase()));
  const codings = isSecret ? [] : ["gzip"].filter((coding) => req.acceptsEncodings(coding));
  req.headers["accept-encoding"] = codings.join() || "identity";
  next();
});

app.use(compression({
  threshold: 1024,
  level: 6,
  filter: isCompressible,
}));
