package dev.pratique.cel.internal.library.kyverno;

import com.google.common.base.CharMatcher;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import org.jspecify.annotations.Nullable;

/**
 * An image's name as Kyverno's CEL reads it. Its rules are looser than those of {@code images} in
 * ClusterPolicies, Docker Hub is {@code index.docker.io}, and a digest hides the tag.
 */
record ImageValue(String written, String registry, String repository, String tag, String digest)
    implements OpaqueValue {
  private static final String TYPE = "kyverno.image";
  private static final String PART = TYPE + " -> string";
  private static final String DOCKER_HUB = "index.docker.io";
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher WORD =
      DIGIT.or(CharMatcher.inRange('a', 'z')).or(CharMatcher.anyOf("_-."));
  private static final CharMatcher REPOSITORY = WORD.or(CharMatcher.is('/'));
  private static final CharMatcher TAG = WORD.or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher HOST = TAG.or(CharMatcher.anyOf("~!$&'()*+,;=:[]"));
  private static final CharMatcher HEX = DIGIT.or(CharMatcher.inRange('a', 'f'));

  @Override
  public String typeName() {
    return TYPE;
  }

  @Override
  public int length() {
    return written.length();
  }

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "image", "parseImageReference" ->
          overloads.function("string -> " + TYPE, call -> parseOrFail(call.built(call.string(0))));
      case "isImage" -> overloads.function("string -> bool", call -> parse(call.string(0)) != null);
      case "containsDigest" ->
          overloads.method(TYPE + " -> bool", call -> !of(call).digest.isEmpty());
      case "registry" -> overloads.method(PART, call -> of(call).registry);
      case "repository" -> overloads.method(PART, call -> of(call).repository);
      case "identifier" ->
          overloads.method(
              PART, call -> of(call).digest.isEmpty() ? of(call).tag : of(call).digest);
      case "tag" -> overloads.method(PART, call -> of(call).tag);
      case "digest" -> overloads.method(PART, call -> of(call).digest);
      default -> {}
    }
  }

  private static ImageValue of(Call call) {
    return call.get(0, ImageValue.class);
  }

  private static ImageValue parseOrFail(String text) {
    ImageValue image = parse(text);
    if (image == null) {
      throw new CelException("could not parse reference: " + text);
    }
    return image;
  }

  private static @Nullable ImageValue parse(String text) {
    int at = text.indexOf('@');
    String digest = at < 0 ? "" : text.substring(at + 1);
    String tagged = at < 0 ? text : text.substring(0, at);
    int colon = tagged.lastIndexOf(':');
    boolean hasTag = colon > tagged.lastIndexOf('/');
    String tag = hasTag ? tagged.substring(colon + 1) : "latest";
    String name = hasTag ? tagged.substring(0, colon) : tagged;
    int slash = name.indexOf('/');
    boolean hasRegistry =
        slash >= 0 && CharMatcher.anyOf(".:").matchesAnyOf(name.substring(0, slash));
    String registry =
        hasRegistry && !name.startsWith("docker.io/") ? name.substring(0, slash) : DOCKER_HUB;
    String repository = hasRegistry ? name.substring(slash + 1) : name;
    if (!fits(tag, TAG, 1, 128)
        || !fits(repository, REPOSITORY, 2, 255)
        || !isHost(registry)
        || (at >= 0 && !isDigest(digest))) {
      return null;
    }
    boolean official = registry.equals(DOCKER_HUB) && !repository.contains("/");
    return new ImageValue(
        text, registry, official ? "library/" + repository : repository, at < 0 ? tag : "", digest);
  }

  private static boolean fits(String text, CharMatcher alphabet, int shortest, int longest) {
    return text.length() >= shortest && text.length() <= longest && alphabet.matchesAllOf(text);
  }

  private static boolean isHost(String registry) {
    int colon = registry.lastIndexOf(':');
    return HOST.matchesAllOf(registry)
        && (colon <= registry.lastIndexOf(']')
            || DIGIT.matchesAllOf(registry.substring(colon + 1)));
  }

  private static boolean isDigest(String digest) {
    return digest.startsWith("sha256:") && fits(digest.substring("sha256:".length()), HEX, 64, 64);
  }
}
