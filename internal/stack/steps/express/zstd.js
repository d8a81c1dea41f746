// The compression package has no zstd. Before Node.js 22.15, clients get the next coding.
app.use((req, res, next) => {
  if (!zlib.zstdCompressSync || !req.acceptsEncodings("zstd")) return next();
  const end = res.end;
  res.end = (body, ...rest) => {
    const isWhole = body && !res.headersSent && res.statusCode !== 206 && Number(res.get("Content-Length")) >= 1024;
    const mayChange = !res.get("Content-Encoding") && !/no-transform/.test(res.get("Cache-Control"));
    if (isWhole && mayChange && isCompressible(req, res)) {
      body = zlib.zstdCompressSync(body, { params: { [zlib.constants.ZSTD_c_compressionLevel]: 3 } });
      res.set({ "Content-Encoding": "zstd", "Content-Length": body.length });
    }
    return end.call(res, body, ...rest);
  };
  next();
});
