// What URLSession lacks outside Apple's systems, where it runs on libcurl: a way to trust a
// certificate, and a transfer's metrics. The runner sends one request at a time.
#include <stdint.h>

typedef struct {
  // The body's length on the wire, or -1 where libcurl didn't say.
  int64_t bytes;
  // From the start of the transfer until the connection, and then its TLS, were ready.
  int64_t connected_us, secured_us;
} transfer_metrics;

// Makes this PEM certificate, and no other, vouch for later transfers. NULL leaves it to the system's.
void transfer_trust(const char *pem);

transfer_metrics transfer_last(void);
