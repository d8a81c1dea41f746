use Rack::Deflater,
    include: %w[application/json],
    if: lambda { |env, _status, headers, _body|
      length = headers['content-length']
      !env['PATH_INFO'].start_with?('/session') && (length.nil? || length.to_i >= 1024)
    }
