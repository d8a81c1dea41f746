const encoder = new cbor.Encoder({ useRecords: false, variableMapSize: true });

// Copies what JSON.stringify would write, so that toJSON still hides what it hides.
function asInJSON(value) {
  if (typeof value?.toJSON === "function") value = value.toJSON();
  if (typeof value === "number") {
    if (Number.isSafeInteger(value) && (value >= 2 ** 32 || value < -(2 ** 31))) return BigInt(value);
    return Number.isFinite(value) ? value : null;
  }
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => asInJSON(item) ?? null);
  const copy = {};
  for (const key of Object.keys(value)) {
    const member = asInJSON(value[key]);
    if (member !== undefined) copy[key] = member;
  }
  return copy;
}

app.use((req, res, next) => {
  const orBinary = (json) => (value, ...rest) => {
    res.vary("Accept");
    const wanted = req.accepts(["application/json", "application/cbor"]) === "application/cbor";
    if (!wanted || res.statusCode >= 400 || value === undefined) return json.call(res, value, ...rest);
    const replacer = req.app.get("json replacer");
    const filtered = asInJSON(replacer ? JSON.parse(JSON.stringify(value, replacer)) : value);
    const bytes = encoder.encode(filtered);
    if (!bytes) return json.call(res, value, ...rest);
    return res.type("application/cbor").send(Buffer.from(bytes));
  };
  res.json = orBinary(res.json);
  res.jsonp = orBinary(res.jsonp);
  next();
});
