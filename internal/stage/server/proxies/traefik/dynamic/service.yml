http:
  routers:
    api:
      rule: PathPrefix(`/`)
      service: service
      middlewares:
        {{- if .Step}}
        - compress-api@file
        {{- end}}
        - plain
      {{- if .TLS}}
      tls: {}
      {{- end}}
  middlewares:
    plain:
      headers:
        customRequestHeaders:
          Accept-Encoding: identity
  services:
    service:
      loadBalancer:
        servers:
          - url: http://{{.Service}}
{{- if .TLS}}
tls:
  stores:
    default:
      defaultCertificate:
        certFile: certificate.pem
        keyFile: key.pem
{{- end}}
