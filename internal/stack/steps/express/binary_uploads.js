const decoder = new cbor.Decoder({ useRecords: false, mapsAsObjects: true, int64AsNumber: true });

app.use(express.raw({ type: "application/cbor", limit: "100kb" }), (req, res, next) => {
  if (!req.is("application/cbor")) return next();
  try {
    req.body = decoder.decode(req.body);
  } catch {
    return res.status(400).json({ error: "the body isn't valid" });
  }
  next();
});
