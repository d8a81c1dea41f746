# The routers are as the step's text asks.
http:
  routers:
    api:
      rule: PathPrefix(`/`)
      service: app
      middlewares: [compress-api@file]
    secrets:
      rule: PathPrefix(`/session`)
      service: app
  services:
    app:
      loadBalancer:
        servers:
          - url: UPSTREAM
