package whichwire.spring;

import java.io.IOException;
import whichwire.Codec;

/**
 * One library's way between what the app holds and bytes, for one message.
 *
 * @param holdsPlain whether the app holds plain objects, and so maps them on every request
 */
record Serializer(Codec<Object> codec, Mapping<Object, Object> mapping, boolean holdsPlain) {
  Object hold(Object plain) {
    return holdsPlain ? plain : mapping.build().apply(plain);
  }

  byte[] encode(Object held) throws IOException {
    return codec.encode(holdsPlain ? mapping.build().apply(held) : held);
  }

  Object decode(byte[] bytes) throws IOException {
    return holdsPlain ? mapping.read().apply(codec.read(bytes)) : codec.decode(bytes);
  }
}
