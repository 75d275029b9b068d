package dev.pratique.image.internal.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.verify.ImageData;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.variable.Query;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A context entry with {@code imageRegistry}. Immutable. */
final class RegistryEntry {
  private record Fetched(String image, RegistryAccess access) implements MemoKey<JsonNode> {}

  private final String name;
  private final String written;
  private final Template reference;
  private final Template credentials;
  private final @Nullable Query query;
  private final ImageVerifier verifier;
  private final Map<String, JsonNode> givenData;

  RegistryEntry(
      String name,
      ContextEntry.ImageRegistry entry,
      TemplateCompiler templates,
      ImageVerifier verifier,
      Map<String, JsonNode> givenData) {
    this.name = name;
    this.written = entry.reference().text();
    this.reference = templates.compile(entry.reference());
    this.credentials = templates.compile(entry.credentials().source());
    this.query = entry.jmesPath().hasContent() ? templates.compileQuery(entry.jmesPath()) : null;
    this.verifier = verifier;
    this.givenData = givenData;
  }

  JsonNode load(Scope scope, RuleContext context) {
    Fetched wanted =
        new Fetched(
            image(scope),
            RegistryAccess.of(context.rule().policy().namespace(), credentials.render(scope)));
    JsonNode data = context.environment().memo(wanted, () -> fetch(wanted, context.environment()));
    if (query == null) {
      return data;
    }
    try {
      return query.search(data, scope);
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to apply JMESPath ("
              + query.source()
              + ") results to context entry "
              + name
              + ", error: "
              + e.getMessage());
    }
  }

  private String image(Scope scope) {
    JsonNode image;
    try {
      image = reference.render(scope);
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to substitute variables in context entry "
              + name
              + " "
              + written
              + ": "
              + e.getMessage());
    }
    if (!image.isTextual()) {
      throw new EvaluationException(
          "invalid image reference " + GoText.value(image) + ", image reference must be a string");
    }
    return image.textValue();
  }

  private JsonNode fetch(Fetched wanted, Environment environment) {
    environment.requireDataSources();
    Optional<JsonNode> given = Optional.ofNullable(givenData.get(wanted.image));
    if (given.isPresent()) {
      ObjectNode data = Json.shallowCopy(given.get());
      Optional.ofNullable(data.remove("config"))
          .ifPresent(config -> data.set("configData", config));
      Optional.ofNullable(data.remove("imageIndex"))
          .ifPresent(index -> data.set("manifestList", index));
      return data;
    }
    try {
      ImageReference image =
          ImageReference.parse(wanted.image, environment.settings().defaultRegistry());
      ImageData data = ImageData.fetch(verifier, image, Requester.of(wanted.access, environment));
      ObjectNode fields = data.commonFields(wanted.image, image);
      fields.put(
          "resolvedImage",
          data.registry() + "/" + data.repository().name() + "@" + data.top().digest());
      fields.set("configData", data.config());
      return fields.set(
          "manifestList", data.top().isIndex() ? data.top().json() : NullNode.getInstance());
    } catch (ImageException | EvaluationException e) {
      environment.budget().checkDeadline();
      // Kyverno's message has these three layers.
      String layer = "failed to fetch image descriptor: " + wanted.image + ", error: ";
      throw new EvaluationException(
          layer
              + layer
              + "failed to fetch image reference: "
              + wanted.image
              + ", error: "
              + e.getMessage());
    }
  }
}
