import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonView;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractJacksonHttpMessageConverter;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.FilterProvider;
import tools.jackson.dataformat.cbor.CBORFactory;

/** Offers CBOR after JSON. The app's own JSON mapper writes it, so it hides and names the same fields. */
@Configuration
class CborReplies implements WebMvcConfigurer, HandlerInterceptor {
  private final JsonMapper mapper;

  CborReplies(JsonMapper mapper) {
    // A UUID would otherwise go as bytes.
    JsonFormat.Value text = JsonFormat.Value.forShape(JsonFormat.Shape.STRING);
    this.mapper = mapper.rebuild().withConfigOverride(UUID.class, uuid -> uuid.setFormat(text)).build();
  }

  @Override
  public void configureMessageConverters(HttpMessageConverters.ServerBuilder converters) {
    converters.withCborConverter(new Converter(mapper));
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
    response.addHeader("Vary", "Accept");
    return true;
  }

  private static final class Converter extends AbstractJacksonHttpMessageConverter<JsonMapper> {
    private final CBORFactory factory = new CBORFactory();

    Converter(JsonMapper mapper) {
      super(mapper, MediaType.APPLICATION_CBOR);
    }

    @Override
    public boolean canRead(ResolvableType type, MediaType mediaType) {
      return false;
    }

    @Override
    protected void writeInternal(Object value, ResolvableType type, HttpOutputMessage reply, Map<String, Object> hints)
        throws IOException {
      Map<String, Object> given = hints == null ? Map.of() : hints;
      ObjectWriter writer = getMapper().writerWithView((Class<?>) given.get(JsonView.class.getName()));
      if (given.get(FilterProvider.class.getName()) instanceof FilterProvider filters) {
        writer = writer.with(filters);
      }
      // As for JSON, a list's declared type says which fields its elements have.
      if (type.resolve(Object.class).isInstance(value) && getJavaType(type.getType(), null).isContainerType()) {
        writer = writer.forType(getJavaType(type.getType(), null));
      }
      try (JsonGenerator cbor = new LikeJson(factory.createGenerator(ObjectWriteContext.empty(), reply.getBody()))) {
        writer.writeValue(cbor, value);
      }
    }
  }

  /** Keeps a map's numeric key as text, as JSON has it. */
  private static final class LikeJson extends JsonGeneratorDelegate {
    LikeJson(JsonGenerator cbor) {
      super(cbor, false);
    }

    @Override
    public JsonGenerator writePropertyId(long id) {
      return writeName(Long.toString(id));
    }
  }
}
