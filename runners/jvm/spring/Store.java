package whichwire.spring;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.function.SingletonSupplier;
import whichwire.Catalog;
import whichwire.Codec;
import whichwire.Library;
import whichwire.jackson.JacksonJson;
import whichwire.protobuf.Protobuf;

/** The objects that one library serves. They are made at their first request, so other formats cost no start-up. */
final class Store {
  private static final int KEPT_PAGES = 64;

  private final Stack stack;
  private final Library<Object> library;
  private final boolean holdsPlain;
  private final Map<String, Serializer> serializers = new ConcurrentHashMap<>();
  private final Records paging = Stack.create("generated.Paging");
  private final ConcurrentLruCache<Range, Reply> pages;
  private final Supplier<List<Reply>> records;
  private final List<SingletonSupplier<List<Reply>>> payloads;

  record Reply(Serializer serializer, Object held) {
    byte[] encode() throws IOException {
      return serializer.encode(held);
    }
  }

  private record Range(int start, int end) {}

  private interface Reader {
    Object read(Data.Sample sample) throws IOException;
  }

  Store(Stack stack, Library<Object> library, Data data, boolean holdsPlain) {
    this.stack = stack;
    this.library = library;
    this.holdsPlain = holdsPlain;
    // In a list, since the root may be null.
    Supplier<List<Object>> root = SingletonSupplier.of(() -> plain(paging.root(), List.of(data.root())));
    pages = new ConcurrentLruCache<>(KEPT_PAGES, range -> {
      Object whole = root.get().get(0);
      return hold(paging.root(), paging.of(whole) == null ? whole : paging.page(whole, range.start(), range.end()));
    });
    records = SingletonSupplier.of(() -> holdAll(paging.record(), paging.of(root.get().get(0))));
    payloads = data.payloads().stream()
        .map(payload -> SingletonSupplier.of(() -> holdAll(payload.message(), plain(payload.message(), payload.samples()))))
        .toList();
  }

  boolean isJson() {
    return "json".equals(library.format());
  }

  Reply page(int start, int end) {
    return pages.get(new Range(start, end));
  }

  Reply record(int position) {
    return records.get().get(position);
  }

  Reply sample(int payload, int sample) {
    return payloads.get(payload).obtain().get(sample);
  }

  /** Whether a handler can return the object itself. Spring would send a null, text or bytes as they are. */
  boolean springWrites(Reply reply) {
    Object held = reply.held();
    return SpringJackson.class.isInstance(library) && !(held == null || held instanceof String || held instanceof byte[]);
  }

  Serializer serializer(String message) {
    return serializers.computeIfAbsent(message, name ->
        new Serializer(open(library, stack.bindings(), name), mapping(stack.mappings(), name), holdsPlain));
  }

  private Reply hold(String message, Object plain) {
    Serializer serializer = serializer(message);
    return new Reply(serializer, serializer.hold(plain));
  }

  private List<Reply> holdAll(String message, List<?> plain) {
    return plain.stream().map(value -> hold(message, value)).toList();
  }

  /**
   * Makes plain objects. Those that will be mapped come from the Protobuf data, where a value of mixed
   * type says which type it has.
   */
  private List<Object> plain(String message, List<Data.Sample> samples) {
    Reader reader = stack.mappings().isEmpty() ? fromJson(message) : fromProtobuf(message);
    return samples.stream().map(sample -> {
      try {
        return reader.read(sample);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }).toList();
  }

  private Reader fromJson(String message) {
    Codec<Object> codec = open(SpringJackson.class.isInstance(library) ? library : new JacksonJson(), stack.bindings(), message);
    return sample -> codec.read(sample.json());
  }

  private static Reader fromProtobuf(String message) {
    Protobuf.Binding<?> binding = Stack.<Catalog<Protobuf.Binding<?>>>create("generated.ProtobufBindings").find(message);
    Mapping<Object, Object> mapping = mapping("generated.ProtobufMappings", message);
    return sample -> {
      // The data may be deeper than Protobuf's parser allows, and be served in another format.
      CodedInputStream input = CodedInputStream.newInstance(sample.protobuf());
      input.setRecursionLimit(Integer.MAX_VALUE);
      return mapping.read().apply(binding.parser().parseFrom(input));
    };
  }

  @SuppressWarnings("unchecked")
  private static Codec<Object> open(Library<?> library, String bindings, String message) {
    return (Codec<Object>) ((Library<Object>) library).open(Stack.<Catalog<Object>>create(bindings).find(message));
  }

  private static Mapping<Object, Object> mapping(String mappings, String message) {
    return mappings.isEmpty() ? Mapping.NONE : Stack.<Catalog<Mapping<Object, Object>>>create(mappings).find(message);
  }
}
