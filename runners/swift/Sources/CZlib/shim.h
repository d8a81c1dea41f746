// Swift can't call the macros that start a stream. 16 more window bits ask for gzip's framing.
#include <zlib.h>

static inline int shim_start_gzip(z_stream *stream, int level) {
  return deflateInit2(stream, level, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
}

static inline int shim_start_gunzip(z_stream *stream) { return inflateInit2(stream, MAX_WBITS + 16); }
