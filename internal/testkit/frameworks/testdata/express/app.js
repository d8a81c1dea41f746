// The test loads the packages above this line, as an ES module or as CommonJS.
/* global express, protobuf, old */
const app = express();
app.set("json spaces", 2);
app.set("json escape", true);
app.set("etag", false);

class User {
  constructor(id, name) {
    this.id = id;
    this.name = name;
    this.created = new Date(Date.UTC(2026, 2, 1, 9, 30, id, 123));
    this.visits = 2 ** 40 + id;
    this.passwordHash = "hidden-hash";
  }

  toJSON() {
    return { ...this, passwordHash: undefined };
  }
}

const users = [new User(1, "Zoë"), new User(2, "R&D")];
for (let id = 3; id <= 200; id++) users.push(new User(id, `User ${(id ** 5).toString(36)}`));

// toMessage is the part of a move to Protobuf that a team writes.
const { root } = protobuf.parse(`syntax = "proto3";
  message User { int64 id = 1; string name = 2; string created = 3; int64 visits = 4; }
  message Users { repeated User items = 1; }`);

// eslint-disable-next-line no-unused-vars
function toMessage(req, value) {
  if (Array.isArray(value)) return root.lookupType("Users").fromObject({ items: value });
  if (req.path.startsWith("/users")) return root.lookupType("User").fromObject(value);
}

// replace: in place of the compression that is there
if (process.env.COMPRESSES) app.use(old());
// end of replace
app.use(express.json());
// paste: before your routes

app.get("/users", (req, res) => res.json(users));
app.get("/users/1", (req, res) => res.json(users[0]));
app.get("/users/0", (req, res) => res.status(404).json({ error: "no such user" }));
app.post("/users", (req, res) => res.status(201).cookie("session", "new").json(new User(201, req.body.name)));
app.get("/me", (req, res) => res.json({ cookie: req.get("Cookie") }));
app.get("/session", (req, res) => res.json({ token: "s3cret".repeat(500), q: req.query.q }));
app.get("/stream", (req, res) => res.type("text/event-stream").write("data: first\n\n"));

app.listen(process.env.PORT, "127.0.0.1");
