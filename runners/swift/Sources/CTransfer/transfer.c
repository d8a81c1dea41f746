// URLSession keeps its libcurl handles to itself. The dynamic linker prefers a program's own
// functions, so these see each handle as its transfer starts and ends.
#define _GNU_SOURCE
#include "transfer.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static char *root;
static transfer_metrics last = {-1, 0, 0};

void transfer_trust(const char *pem) {
  free(root);
  root = pem ? strdup(pem) : NULL;
}

transfer_metrics transfer_last(void) { return last; }

#ifdef __linux__
// From curl.h, which a Swift toolchain doesn't need installed. libcurl never changes them.
enum {
  CURL_HTTP_VERSION_1_1 = 2,
  CURLOPT_HTTP_VERSION = 84,
  CURLOPT_CAPATH = 10097,
  CURLOPT_CAINFO_BLOB = 40309,
  CURLMOPT_SOCKETFUNCTION = 20001,
  CURLMOPT_TIMERFUNCTION = 20004,
  CURLINFO_SIZE_DOWNLOAD_T = 0x600000 + 8,
  CURLINFO_CONNECT_TIME_T = 0x600000 + 52,
  CURLINFO_APPCONNECT_TIME_T = 0x600000 + 56,
};

struct curl_blob {
  void *data;
  size_t length;
  unsigned copy;
};

typedef int (*accessor)(void *handle, int key, ...);
typedef int (*membership)(void *session, void *transfer);

int curl_multi_add_handle(void *session, void *transfer) {
  accessor set = (accessor)dlsym(RTLD_NEXT, "curl_easy_setopt");
  // Every client fetches over HTTP/1.1, so that they compare.
  set(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
  if (root) {
    set(transfer, CURLOPT_CAINFO_BLOB, &(struct curl_blob){root, strlen(root), 1});
    set(transfer, CURLOPT_CAPATH, NULL);
  }
  return ((membership)dlsym(RTLD_NEXT, "curl_multi_add_handle"))(session, transfer);
}

int curl_multi_remove_handle(void *session, void *transfer) {
  accessor get = (accessor)dlsym(RTLD_NEXT, "curl_easy_getinfo");
  get(transfer, CURLINFO_SIZE_DOWNLOAD_T, &last.bytes);
  get(transfer, CURLINFO_CONNECT_TIME_T, &last.connected_us);
  get(transfer, CURLINFO_APPCONNECT_TIME_T, &last.secured_us);
  return ((membership)dlsym(RTLD_NEXT, "curl_multi_remove_handle"))(session, transfer);
}

// Closing a TLS connection would call back into a session that is being freed, which aborts Swift 6.0.
int curl_multi_cleanup(void *session) {
  accessor set = (accessor)dlsym(RTLD_NEXT, "curl_multi_setopt");
  set(session, CURLMOPT_SOCKETFUNCTION, NULL);
  set(session, CURLMOPT_TIMERFUNCTION, NULL);
  return ((int (*)(void *))dlsym(RTLD_NEXT, "curl_multi_cleanup"))(session);
}
#endif
