package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * The request of an {@code apiCall}, in a context entry or in a GlobalContextEntry.
 *
 * @param isService whether it goes to any server, rather than to the Kubernetes API
 * @param url the service's URL, or the {@code urlPath}
 * @param data the fields of a POST's body
 */
public record CallSpec(
    Field source,
    String method,
    boolean isService,
    Field url,
    List<KeyValue> headers,
    Field caBundle,
    List<KeyValue> data) {

  /** A header, or a field of the body. */
  public record KeyValue(Field key, Field value) {
    private static KeyValue read(Field entry) {
      return new KeyValue(entry.get("key"), entry.get("value"));
    }
  }

  static CallSpec read(Field call) {
    Field service = call.get("service");
    boolean isService = service.isPresent();
    if (isService == call.get("urlPath").hasContent()) {
      call.error(
          isService ? Code.CONFLICTING_FIELDS : Code.MISSING_FIELD,
          "`apiCall` has "
              + (isService ? "both `urlPath` and `service`" : "neither `urlPath` nor `service`"),
          "use `urlPath` for the Kubernetes API and `service` for any other server");
    }
    return new CallSpec(
        call,
        call.get("method").textOr("GET"),
        isService,
        isService ? service.get("url") : call.get("urlPath"),
        Fields.each(service.get("headers"), KeyValue::read),
        service.get("caBundle"),
        Fields.each(call.get("data"), KeyValue::read));
  }
}
