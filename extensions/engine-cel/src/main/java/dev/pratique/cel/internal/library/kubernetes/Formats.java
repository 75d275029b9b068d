package dev.pratique.cel.internal.library.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.re2j.Pattern;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.cel.internal.language.value.Rfc3339;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code format.dns1123Label().validate(text)} and its kin, with the API server's messages. */
final class Formats {
  private static final String TYPE = "kubernetes.NamedFormat";
  private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final String NAME = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
  private static final String ENDS = "must start and end with an alphanumeric character";

  private static final Rule DNS_1123_LABEL =
      new Rule(
          63,
          LABEL,
          "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and "
              + ENDS,
          "my-name",
          "123-abc");
  private static final Rule DNS_1123_SUBDOMAIN =
      new Rule(
          253,
          LABEL + "(\\." + LABEL + ")*",
          "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and "
              + ENDS,
          "example.com");
  private static final Rule DNS_1035_LABEL =
      new Rule(
          63,
          "[a-z]([-a-z0-9]*[a-z0-9])?",
          "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
          "my-name",
          "abc-123");
  private static final Rule NAME_PART =
      new Rule(
          63,
          NAME,
          "must consist of alphanumeric characters, '-', '_' or '.', and " + ENDS,
          "MyName",
          "my.name",
          "123-abc");
  private static final Rule LABEL_VALUE =
      new Rule(
          63,
          "(" + NAME + ")?",
          "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and "
              + ENDS,
          "MyValue",
          "my_value",
          "12345");

  private static final Pattern UUID_SHAPE =
      Pattern.compile("(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}");
  private static final Pattern BASE64 =
      Pattern.compile("([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/]=|[A-Za-z0-9+/]{2})");

  private Formats() {}

  private record Format(String name) implements OpaqueValue {
    @Override
    public String typeName() {
      return TYPE;
    }
  }

  private record Rule(int maxLength, Pattern pattern, String message) {
    Rule(int maxLength, String regex, String description, String... examples) {
      this(
          maxLength,
          Pattern.compile(regex),
          description
              + " (e.g. '"
              + String.join("',  or '", examples)
              + "', regex used for validation is '"
              + regex
              + "')");
    }

    List<String> problems(String text) {
      List<String> problems = new ArrayList<>();
      if (text.getBytes(UTF_8).length > maxLength) {
        problems.add("must be no more than " + maxLength + " characters");
      }
      if (!pattern.matches(text)) {
        problems.add(message);
      }
      return problems;
    }
  }

  static void declare(String name, Overloads overloads) {
    if (name.equals("validate")) {
      overloads.method(
          TYPE + ", string -> optional<list<string>>",
          call -> {
            // Most formats are checked with a regular expression.
            call.budget().spend(call.string(1).length() / 2);
            List<String> problems =
                requireNonNull(validator(call.get(0, Format.class).name())).apply(call.string(1));
            return problems.isEmpty()
                ? Optional.empty()
                : Optional.of(call.built(problems.stream().map(call::built).toList()));
          });
    } else if (name.equals("format.named")) {
      overloads.function("string -> optional<" + TYPE + ">", call -> named(call.string(0)));
    } else {
      named(name.substring("format.".length()))
          .ifPresent(format -> overloads.function("-> " + TYPE, call -> format));
    }
  }

  private static Optional<Format> named(String name) {
    return validator(name) == null ? Optional.empty() : Optional.of(new Format(name));
  }

  private static @Nullable Function<String, List<String>> validator(String name) {
    return switch (name) {
      case "dns1123Label" -> Formats::dns1123Label;
      case "dns1123Subdomain" -> Formats::dns1123Subdomain;
      case "dns1035Label" -> DNS_1035_LABEL::problems;
      case "dns1123LabelPrefix" -> text -> dns1123Label(completed(text));
      case "dns1123SubdomainPrefix" -> text -> dns1123Subdomain(completed(text));
      case "dns1035LabelPrefix" -> text -> DNS_1035_LABEL.problems(completed(text));
      case "qualifiedName" -> Formats::qualifiedName;
      case "labelValue" -> LABEL_VALUE::problems;
      case "uri" -> Formats::uri;
      case "uuid" -> text -> unless(UUID_SHAPE.matches(text), "does not match the UUID format");
      case "byte" -> text -> unless(BASE64.matches(text), "invalid base64");
      case "date" -> text -> unless(Rfc3339.parse(text + "T00:00:00Z") != null, "invalid date");
      case "datetime" ->
          text -> unless(Rfc3339.parse(Ascii.toUpperCase(text)) != null, "invalid datetime");
      default -> null;
    };
  }

  private static List<String> unless(boolean valid, String problem) {
    return valid ? List.of() : List.of(problem);
  }

  // A prefix may end in a dash; the API server overwrites its last two characters to check it.
  private static String completed(String prefix) {
    return prefix.length() > 1 && prefix.endsWith("-")
        ? prefix.substring(0, prefix.length() - 2) + "a"
        : prefix;
  }

  static List<String> dns1123Label(String text) {
    List<String> problems = DNS_1123_LABEL.problems(text);
    if (DNS_1123_SUBDOMAIN.pattern().matches(text)) {
      problems.replaceAll(
          problem -> problem.equals(DNS_1123_LABEL.message()) ? "must not contain dots" : problem);
    }
    return problems;
  }

  static List<String> dns1123Subdomain(String text) {
    return DNS_1123_SUBDOMAIN.problems(text);
  }

  private static List<String> qualifiedName(String text) {
    int slash = text.indexOf('/');
    if (slash != text.lastIndexOf('/')) {
      return List.of(
          "a qualified name "
              + NAME_PART.message()
              + " with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')");
    }
    List<String> problems = new ArrayList<>();
    if (slash == 0) {
      problems.add("prefix part must be non-empty");
    } else if (slash > 0) {
      dns1123Subdomain(text.substring(0, slash))
          .forEach(problem -> problems.add("prefix part " + problem));
    }
    String name = text.substring(slash + 1);
    if (name.isEmpty()) {
      problems.add("name part must be non-empty");
    }
    NAME_PART.problems(name).forEach(problem -> problems.add("name part " + problem));
    return problems;
  }

  private static List<String> uri(String text) {
    try {
      Url.parseRequest(text);
      return List.of();
    } catch (CelException e) {
      return List.of(e.getMessage());
    }
  }
}
