package dev.pratique.internal.document.object;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerFactory;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import com.fasterxml.jackson.databind.type.MapType;
import com.google.common.base.Throwables;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Has Jackson 2 write beans, records and fabric8's models. Only callers who pass such objects pay
 * for starting an object mapper.
 */
final class Beans {
  private static final ObjectMapper WITH_NULLS = mapper(JsonInclude.Include.ALWAYS);
  private static final ObjectMapper WITHOUT_NULLS = mapper(JsonInclude.Include.NON_NULL);

  private Beans() {}

  static JsonNode toTree(Object bean, ObjectTrees trees) {
    ObjectMapper mapper = trees.keepsUnsetFields() ? WITH_NULLS : WITHOUT_NULLS;
    try (JsonParser json =
        JsonText.parser(
            mapper.writer().withAttribute(ObjectTrees.class, trees).writeValueAsBytes(bean))) {
      json.nextToken();
      return YamlText.jsonReader(json, trees.limits()).read();
    } catch (IOException e) {
      if (Throwables.getRootCause(e) instanceof UnreadableException refusal) {
        throw refusal;
      }
      throw ObjectTrees.refusal(
          bean.getClass(), String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  private static ObjectMapper mapper(JsonInclude.Include fields) {
    ObjectMapper mapper = new ObjectMapper();
    if (fields == JsonInclude.Include.NON_NULL) {
      mapper
          .configOverride(Optional.class)
          .setIncludeAsProperty(JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, null));
    }
    return mapper
        .setDefaultPropertyInclusion(
            JsonInclude.Value.construct(fields, JsonInclude.Include.ALWAYS))
        .setSerializerFactory(
            BeanSerializerFactory.instance
                .withAdditionalSerializers(new ForeignSerializers())
                .withSerializerModifier(new NoJdkBeans()));
  }

  private static final class ForeignSerializers extends Serializers.Base {
    @Override
    public @Nullable JsonSerializer<?> findSerializer(
        SerializationConfig config, JavaType type, BeanDescription description) {
      Class<?> raw = type.getRawClass();
      boolean isFraction = raw == Double.class || raw == Float.class;
      return isFraction || ForeignTypes.conversionOf(raw) != null ? new CallBack() : null;
    }

    @Override
    public @Nullable JsonSerializer<?> findMapSerializer(
        SerializationConfig config,
        MapType type,
        BeanDescription description,
        JsonSerializer<Object> keys,
        TypeSerializer valueTypes,
        JsonSerializer<Object> values) {
      return findSerializer(config, type, description);
    }
  }

  private static final class CallBack extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      JsonText.write(((ObjectTrees) provider.getAttribute(ObjectTrees.class)).convert(value), out);
    }

    @Override
    public boolean isEmpty(SerializerProvider provider, Object value) {
      return value instanceof Optional<?> optional && optional.isEmpty();
    }
  }

  /** The getters of a stream, a future or a thread say nothing about a document. */
  private static final class NoJdkBeans extends BeanSerializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonSerializer<?> modifySerializer(
        SerializationConfig config, BeanDescription description, JsonSerializer<?> serializer) {
      Class<?> type = description.getBeanClass();
      if (!(serializer instanceof BeanSerializerBase) || !type.getModule().isNamed()) {
        return serializer;
      }
      String module = type.getModule().getName();
      if (module.startsWith("java.") || module.startsWith("jdk.")) {
        throw ObjectTrees.refusal(type, "it is no data class");
      }
      return serializer;
    }
  }
}
