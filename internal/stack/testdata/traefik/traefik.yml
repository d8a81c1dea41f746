global:
  checkNewVersion: false
  sendAnonymousUsage: false
entryPoints:
  web:
    address: 127.0.0.1:PORT
providers:
  providersThrottleDuration: 1ms
  file:
    directory: .
    watch: false
