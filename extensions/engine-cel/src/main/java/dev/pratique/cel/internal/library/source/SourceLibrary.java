package dev.pratique.cel.internal.library.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.base.Ascii;
import dev.pratique.Rule;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Implementation.GivingForeignText;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.extension.GlobalData;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.extension.image.ImageSession;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Kyverno's resource, http, globalContext and imagedata libraries. */
public final class SourceLibrary implements Library {
  private record SessionOf(Rule rule) implements MemoKey<ImageSession> {}

  private final Toolchain toolchain;

  public SourceLibrary(Toolchain toolchain) {
    this.toolchain = toolchain;
  }

  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "resource.get", "resource.Get" -> ResourceFunctions.declareGet(overloads);
      case "resource.list", "resource.List" -> ResourceFunctions.declareList(overloads);
      case "resource.post", "resource.Post" -> ResourceFunctions.declarePost(overloads);
      case "resource.toGVR", "resource.ToGVR" -> ResourceFunctions.declareToGvr(overloads);
      case "http.get",
          "http.Get",
          "http.post",
          "http.Post",
          "http.client",
          "http.Client",
          "get",
          "Get",
          "post",
          "Post" ->
          HttpFunctions.declare(Ascii.toLowerCase(name), overloads);
      case "globalContext.get", "globalContext.Get" ->
          overloads.functions(
              List.of("string", "string, string"),
              "# -> dyn",
              new GivingForeignText(reading(SourceLibrary::globalContext)));
      case "image.getMetadata", "image.GetMetadata" ->
          overloads.function("string -> dyn", new GivingForeignText(reading(this::imageData)));
      default -> {}
    }
  }

  /** Makes a function of a source, whose failure is an error value like any other. */
  public static Implementation reading(BiFunction<Call, SourceAccess, Object> function) {
    return call -> {
      try {
        SourceAccess access = (SourceAccess) call.host();
        access.requireRightToRead();
        Object result = function.apply(call, access);
        return result instanceof JsonNode json ? Values.of(json) : result;
      } catch (EvaluationException e) {
        throw new CelException(e.getMessage());
      }
    };
  }

  private ImageSession openImages(SourceAccess access) {
    return toolchain
        .images()
        .orElseThrow(
            () ->
                new AbortException(
                    "the rule needs image data, but dev.pratique:engine-image is not on the class path"))
        .open(access.context(), MissingNode.getInstance());
  }

  private static JsonNode globalContext(Call call, SourceAccess access) {
    Optional<String> home = access.context().rule().policy().namespace();
    if (home.isPresent()) {
      throw ResourceFunctions.refusal(home.get(), "the global context");
    }
    String projection = call.count() > 1 ? call.string(1) : "";
    JsonNode data =
        GlobalData.lookUp(
            projection.isEmpty() ? call.string(0) : call.string(0) + "." + projection,
            access.context());
    return data == null ? NullNode.getInstance() : data;
  }

  private JsonNode imageData(Call call, SourceAccess access) {
    ImageSession session =
        access
            .context()
            .environment()
            .memo(new SessionOf(access.context().rule()), () -> openImages(access));
    try {
      return session.imageData(call.string(0));
    } catch (EvaluationException e) {
      throw new CelException("failed to get image data: " + e.getMessage());
    }
  }
}
