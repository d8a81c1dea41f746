package whichwire.gson;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;

/** Leaves one field out when it is null. Gson's own switch covers every field and map value at once. */
public final class OmitNull implements TypeAdapterFactory {
  @Override
  public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    TypeAdapter<T> usual = gson.getAdapter(type);
    return new TypeAdapter<>() {
      @Override
      public void write(JsonWriter writer, T value) throws IOException {
        if (value != null) {
          usual.write(writer, value);
          return;
        }
        writer.setSerializeNulls(false);
        writer.nullValue();
        writer.setSerializeNulls(true);
      }

      @Override
      public T read(JsonReader reader) throws IOException {
        return usual.read(reader);
      }
    };
  }
}
