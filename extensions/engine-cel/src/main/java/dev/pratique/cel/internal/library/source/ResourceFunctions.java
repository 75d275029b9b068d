package dev.pratique.cel.internal.library.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.net.UrlEscapers;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Implementation.GivingForeignText;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.extension.environment.Sources;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@code resource.Get}, {@code List}, {@code Post} and {@code ToGVR}. A namespaced policy may leave
 * the namespace out, and cannot name another.
 */
final class ResourceFunctions {
  private static final String GVR = "resource.GVR";
  private static final List<String> PLACES =
      List.of("string, string, string", "string, string", GVR + ", string", GVR);

  private record Gvr(String apiVersion, String resource) implements OpaqueValue {
    @Override
    public String typeName() {
      return GVR;
    }
  }

  /** What a call is about; {@code last} is the index of the argument after the namespace. */
  private record Place(Gvr gvr, String namespace, Optional<ApiResource> kind, int last) {
    static Place of(Call call, SourceAccess access, int further) {
      Gvr gvr = call.get(0) instanceof Gvr given ? given : new Gvr(call.string(0), call.string(1));
      int next = call.get(0) instanceof Gvr ? 1 : 2;
      Optional<String> home = access.context().rule().policy().namespace();
      String namespace = call.count() > next + further ? call.string(next++) : home.orElse("");
      Optional<ApiResource> kind =
          access
              .context()
              .environment()
              .settings()
              .kinds()
              .byPlural(KindCatalog.groupOf(gvr.apiVersion), gvr.resource);
      boolean isClusterScoped = kind.isPresent() && !kind.get().isNamespaced();
      if (home.isPresent() && (isClusterScoped || !home.get().equals(namespace))) {
        throw refusal(
            home.get(),
            gvr.resource
                + (isClusterScoped || namespace.isEmpty()
                    ? " of the whole cluster"
                    : " in namespace " + namespace));
      }
      return new Place(gvr, isClusterScoped ? "" : namespace, kind, next);
    }

    /** Returns the API path; a subresource goes after the name. */
    String path(String name) {
      List<String> resource = Splitter.on('/').splitToList(gvr.resource);
      List<String> steps = new ArrayList<>();
      steps.add(gvr.apiVersion.contains("/") ? "apis" : "api");
      steps.addAll(Splitter.on('/').limit(2).splitToList(gvr.apiVersion));
      if (!namespace.isEmpty()) {
        steps.addAll(List.of("namespaces", namespace));
      }
      steps.add(resource.get(0));
      if (!name.isEmpty()) {
        steps.add(name);
      }
      steps.addAll(resource.subList(1, resource.size()));
      StringBuilder path = new StringBuilder();
      for (String step : steps) {
        if (step.isEmpty() || step.equals(".") || step.equals("..") || step.contains("/")) {
          throw new CelException("`" + step + "` cannot be a part of an API path");
        }
        path.append('/').append(UrlEscapers.urlPathSegmentEscaper().escape(step));
      }
      return path.toString();
    }
  }

  private ResourceFunctions() {}

  static void declareGet(Overloads overloads) {
    overloads.functions(PLACES, "#, string -> dyn", SourceLibrary.reading(ResourceFunctions::get));
  }

  static void declareList(Overloads overloads) {
    Implementation list = new GivingForeignText(SourceLibrary.reading(ResourceFunctions::list));
    overloads.functions(PLACES, "# -> dyn", list);
    overloads.functions(PLACES, "#, map<string, string> -> dyn", list);
  }

  static void declarePost(Overloads overloads) {
    overloads.functions(
        PLACES,
        "#, map<string, dyn> -> dyn",
        new GivingForeignText(SourceLibrary.reading(ResourceFunctions::post)));
  }

  static void declareToGvr(Overloads overloads) {
    overloads.function("string, string -> " + GVR, SourceLibrary.reading(ResourceFunctions::toGvr));
  }

  /** No {@code ||} may hide this, so it aborts the rule. */
  static AbortException refusal(String namespace, String what) {
    return new AbortException(
        "a policy in namespace " + namespace + " cannot read " + what + ", which lies outside it");
  }

  private static JsonNode get(Call call, SourceAccess access) {
    Place place = Place.of(call, access, 1);
    String name = call.string(place.last);
    if (name.isEmpty()) {
      throw new CelException("failed to get resource: name is required");
    }
    JsonNode found =
        place.kind.isPresent()
            ? sources(access)
                .resource(place.gvr.apiVersion, place.kind.get().kind(), place.namespace, name)
            : sources(access).apiCall(request("GET", place.path(name), null));
    if (found == null) {
      return NullNode.getInstance();
    }
    access.noteFetched(found);
    return found;
  }

  private static JsonNode list(Call call, SourceAccess access) {
    boolean hasLabels = call.get(call.count() - 1) instanceof MapValue;
    Place place = Place.of(call, access, hasLabels ? 1 : 0);
    Iterable<JsonNode> all;
    if (place.kind.isPresent()) {
      all = sources(access).list(place.gvr.apiVersion, place.kind.get().kind(), place.namespace);
    } else {
      JsonNode reply = sources(access).apiCall(request("GET", place.path(""), null));
      all = reply == null ? null : reply.path("items");
    }
    if (all == null) {
      throw new CelException(
          "failed to list resource: " + place.gvr.resource + " resource not found");
    }
    JsonNode wanted = hasLabels ? call.json(place.last) : MissingNode.getInstance();
    ObjectNode list =
        Json.object()
            .put("apiVersion", place.gvr.apiVersion)
            .put("kind", place.kind.map(ApiResource::kind).orElse("") + "List");
    list.putObject("metadata");
    ArrayNode items = list.putArray("items");
    for (JsonNode resource : all) {
      call.budget().spend(1);
      if (hasLabels(resource.path("metadata").path("labels"), wanted)) {
        access.noteFetched(resource);
        call.budget().grow(8);
        items.add(resource);
      }
    }
    return list;
  }

  private static boolean hasLabels(JsonNode labels, JsonNode wanted) {
    for (Map.Entry<String, JsonNode> label : wanted.properties()) {
      if (!label.getValue().equals(labels.get(label.getKey()))) {
        return false;
      }
    }
    return true;
  }

  private static JsonNode post(Call call, SourceAccess access) {
    Place place = Place.of(call, access, 1);
    JsonNode body = call.jsonToWrite(place.last);
    String name = place.gvr.resource.contains("/") ? Json.text(body.path("metadata"), "name") : "";
    JsonNode reply = sources(access).apiCall(request("POST", place.path(name), body));
    if (reply == null) {
      throw new CelException(
          "failed to create resource: the server could not find the requested resource");
    }
    return reply;
  }

  private static Gvr toGvr(Call call, SourceAccess access) {
    return access
        .context()
        .environment()
        .settings()
        .kinds()
        .byKind(KindCatalog.groupOf(call.string(0)), call.string(1))
        .map(kind -> new Gvr(call.string(0), kind.plural()))
        .orElseThrow(
            () ->
                new CelException(
                    "no matches for kind \""
                        + call.string(1)
                        + "\" in version \""
                        + call.string(0)
                        + "\""));
  }

  private static HttpCall request(String method, String path, @Nullable JsonNode body) {
    return new HttpCall(method, path, Map.of(), Optional.ofNullable(body), Optional.empty());
  }

  private static Sources sources(SourceAccess access) {
    return access.context().environment().sources();
  }
}
