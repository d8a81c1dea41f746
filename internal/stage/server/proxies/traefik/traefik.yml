global:
  checkNewVersion: false
  sendAnonymousUsage: false
entryPoints:
  api:
    address: "{{.Address}}"
serversTransport:
  maxIdleConnsPerHost: 1024
providers:
  providersThrottleDuration: 1ms
  file:
    directory: dynamic
    watch: false
