app.set("etag", "weak");
app.use((req, res, next) => {
  const send = res.send;
  res.send = (...body) => {
    if (!res.get("Cache-Control")) res.set("Cache-Control", "private, no-cache");
    return send.apply(res, body);
  };
  next();
});
