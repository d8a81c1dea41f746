# frozen_string_literal: true

require 'json'

user = ->(id, name) { { id: id, name: name, created: '2026-03-01T09:30:00.123456Z' } }
json = lambda do |status, value, headers = {}|
  body = JSON.generate(value)
  [status, { 'content-type' => 'application/json; charset=utf-8', 'content-length' => body.bytesize.to_s, **headers },
   [body]]
end
events = Enumerator.new do |stream|
  stream << "data: first\n\n"
  loop do
    sleep 0.1
    stream << "\n" # only a write shows that the client has left
  end
end

# A Rails application is a Rack one, and is run from this file in the same way.
application = lambda do |env|
  request = Rack::Request.new(env)
  case "#{request.request_method} #{request.path}"
  when 'GET /users' then json[200, (1..60).map { |id| user[id, id == 1 ? 'Zoë' : "User #{id}"] }]
  when 'GET /users/1' then json[200, user[1, 'Zoë']]
  when 'POST /users' then json[201, user[61, JSON.parse(request.body.read)['name']], { 'set-cookie' => 'session=new' }]
  when 'GET /session' then json[200, { token: 's3cret' * 500, q: request.params['q'] }]
  when 'GET /stream' then [200, { 'content-type' => 'text/event-stream' }, events]
  else json[404, { error: 'no such user' }]
  end
end

# paste: above the `run` line
run application
