http:
  middlewares:
    compress-api:
      compress:
        encodings: [gzip]
        minResponseBodyBytes: 1024
        includedContentTypes:
          - application/json
