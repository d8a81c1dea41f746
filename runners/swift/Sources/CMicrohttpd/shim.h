// What Swift can't call for itself: libmicrohttpd's variadic start, and sockets without a
// platform's own spelling.
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <microhttpd.h>

// Swift's names for these constants change with the library's version.
static const enum MHD_Result shim_yes = MHD_YES, shim_no = MHD_NO;
static const enum MHD_ValueKind shim_headers = MHD_HEADER_KIND, shim_query = MHD_GET_ARGUMENT_KIND;

// Returns a listening socket and its port, or -1 and the cause.
static inline int shim_listen(const char *host, const char *port, int *bound, const char **cause) {
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
  int status = getaddrinfo(host, port, &hints, &found);
  if (status != 0) {
    *cause = gai_strerror(status);
    return -1;
  }
  struct sockaddr_in6 address;  // large enough for either family, with the port in the same place
  socklen_t size = sizeof address;
  int on = 1, fd = socket(found->ai_family, SOCK_STREAM, 0);
  if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(fd, found->ai_addr, found->ai_addrlen) != 0 || listen(fd, SOMAXCONN) != 0 ||
      fcntl(fd, F_SETFL, O_NONBLOCK) != 0 ||
      getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
    *cause = strerror(errno);
    if (fd >= 0) close(fd);
    fd = -1;
  } else {
    *bound = ntohs(address.sin6_port);
  }
  freeaddrinfo(found);
  return fd;
}

// Raises the limit on open files, and returns how many connections it leaves room for.
static inline unsigned shim_connection_limit(void) {
  struct rlimit limit = {256, 256};
  getrlimit(RLIMIT_NOFILE, &limit);
  for (rlim_t wanted = 65536; wanted > limit.rlim_cur; wanted /= 2) {
    struct rlimit raised = {wanted, limit.rlim_max};
    if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  }
  return (unsigned)(limit.rlim_cur < 65536 ? limit.rlim_cur : 65536) * 7 / 8;
}

// Leaves a URL escaped, so that %2F in a key is not taken for a slash.
static inline size_t shim_keep_escapes(void *context, struct MHD_Connection *connection, char *text) {
  return strlen(text);
}

static inline int shim_has_tls(void) { return MHD_is_feature_supported(MHD_FEATURE_TLS) == MHD_YES; }

// The certificate and its key are in PEM, or NULL for plain HTTP.
static inline struct MHD_Daemon *shim_start(int listener, unsigned threads, unsigned idle_seconds,
                                            const char *certificate, const char *key,
                                            MHD_AccessHandlerCallback handler,
                                            MHD_RequestCompletedCallback completed, void *context) {
  struct MHD_OptionItem tls[] = {{MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)certificate},
                                 {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)key},
                                 {MHD_OPTION_END, 0, NULL}};
  return MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | (key ? MHD_USE_TLS : 0), 0, NULL, NULL, handler, context,
                          MHD_OPTION_ARRAY, key ? tls : &tls[2],
                          MHD_OPTION_NOTIFY_COMPLETED, completed, context,
                          MHD_OPTION_LISTEN_SOCKET, listener,
                          MHD_OPTION_THREAD_POOL_SIZE, threads > 1 ? threads : 0,
                          MHD_OPTION_THREAD_STACK_SIZE, (size_t)16 << 20,
                          MHD_OPTION_CONNECTION_LIMIT, shim_connection_limit(),
                          MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
                          MHD_OPTION_UNESCAPE_CALLBACK, shim_keep_escapes, NULL,
                          MHD_OPTION_END);
}

static inline struct MHD_Response *shim_response(const void *body, size_t size) {
  return MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
}
