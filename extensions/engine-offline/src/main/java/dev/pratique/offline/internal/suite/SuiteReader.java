package dev.pratique.offline.internal.suite;

import static dev.pratique.offline.internal.file.StrictFields.elements;
import static dev.pratique.offline.internal.file.StrictFields.text;

import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Operation;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.offline.internal.file.StrictFields;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a test document, in today's spelling and in the older ones. */
public final class SuiteReader {
  private static final List<String> SUITE_FIELDS =
      List.of(
          "apiVersion",
          "kind",
          "metadata",
          "name",
          "policies",
          "exceptions",
          "resources",
          "targetResources",
          "paramResources",
          "clusterResources",
          "jsonPayload",
          "jsonPayloads",
          "envoyPayloads",
          "httpPayloads",
          "apiCallResponses",
          "globalContextEntries",
          "variables",
          "values",
          "userinfo",
          "context",
          "results",
          "checks");
  // The kind of a policy is plain from the policy, so the `is...` fields are only accepted.
  private static final List<String> RESULT_FIELDS =
      List.of(
          "policy",
          "rule",
          "kind",
          "resources",
          "resourceSpecs",
          "result",
          "patchedResources",
          "generatedResource",
          "generatedResources",
          "failOnMissingResources",
          "operation",
          "cloneSourceResource",
          "resource",
          "namespace",
          "status",
          "patchedResource",
          "isValidatingAdmissionPolicy",
          "isMutatingAdmissionPolicy",
          "isValidatingPolicy",
          "isImageValidatingPolicy",
          "isMutatingPolicy",
          "isGeneratingPolicy",
          "isDeletingPolicy");
  private static final List<String> SPEC_FIELDS =
      List.of("group", "version", "kind", "namespace", "name", "subresource");
  private static final List<String> STATUSES = List.of("pass", "fail", "warn", "error", "skip");

  private static final List<String> OPERATIONS = List.of("CREATE", "UPDATE", "DELETE");

  private final Path file;
  private final List<Diagnostic> warnings = new ArrayList<>();
  private final Set<Path> cloneSources = new LinkedHashSet<>();

  private SuiteReader(Path file) {
    this.file = file;
  }

  /**
   * Returns the suite in a document of a file.
   *
   * @throws InvalidInputException with all that is wrong with it
   */
  public static Suite read(Path file, Manifest document) {
    List<Diagnostic> problems = new ArrayList<>();
    Suite suite = new SuiteReader(file).suite(Field.of(document, problems::add));
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return suite;
  }

  private Suite suite(Field document) {
    Field fields = StrictFields.only(document, SUITE_FIELDS);
    List<Expectation> expectations =
        elements(fields.get("results")).stream().flatMap(this::expectations).toList();
    List<AssertionCheck> checks =
        elements(fields.get("checks")).stream().map(AssertionCheck::read).toList();
    if (!fields.get("policies").hasContent()) {
      document.error(
          Code.MISSING_FIELD,
          "the suite names no `policies`",
          "list the files of the policies under test");
    }
    if (!fields.get("results").hasContent() && checks.isEmpty()) {
      document.error(Code.MISSING_FIELD, "the suite expects nothing", "add `results` or `checks`");
    }
    if (!checks.isEmpty()) {
      fields
          .get("checks")
          .reportingTo(warnings::add)
          .warning(
              Code.NOT_PORTABLE,
              "Kyverno 1.19 refuses a suite that has `checks`",
              "write them as `results`");
    }
    List<Path> stored = new ArrayList<>(paths(fields.get("paramResources")));
    stored.addAll(cloneSources);
    return new Suite(
        document.position(),
        paths(fields.get("policies")),
        paths(fields.get("exceptions")),
        paths(fields.get("resources")),
        paths(fields.get("targetResources")),
        stored,
        paths(fields.get("clusterResources")),
        payloads(fields),
        path(fields.get("variables")),
        fields.get("values").isPresent() ? fields.get("values") : null,
        path(fields.get("userinfo")),
        path(fields.get("context")),
        new StubbedCalls(fields.get("apiCallResponses")),
        new StubbedGlobalContext(fields.get("globalContextEntries"), file),
        expectations,
        checks,
        warnings);
  }

  private List<Suite.Payload> payloads(Field suite) {
    Field json = suite.get("jsonPayloads");
    List<Suite.Payload> payloads = new ArrayList<>();
    addPayloads(
        json.hasContent() ? elements(json) : List.of(suite.get("jsonPayload")),
        Request::payload,
        payloads);
    addPayloads(elements(suite.get("envoyPayloads")), Request::envoyCheck, payloads);
    addPayloads(elements(suite.get("httpPayloads")), Request::httpCheck, payloads);
    return payloads;
  }

  private void addPayloads(
      List<Field> files, Function<Object, Request> request, List<Suite.Payload> payloads) {
    Set<String> names = new HashSet<>();
    for (Field written : files) {
      Path path = path(written);
      String name = ResourceName.ofPayload(written.text());
      if (path != null && names.add(name)) {
        payloads.add(new Suite.Payload(name, path, request));
      }
    }
  }

  private static @Nullable Operation operation(Field field) {
    String written = text(field);
    if (OPERATIONS.contains(written)) {
      return Operation.valueOf(written);
    }
    if (!written.isEmpty()) {
      field.error(
          Code.INVALID_VALUE,
          "`" + written + "` is not an operation of a test",
          Spelling.help(written, OPERATIONS));
    }
    return null;
  }

  private Stream<Expectation> expectations(Field entry) {
    Field fields = StrictFields.only(entry, RESULT_FIELDS);
    String policy = text(fields.get("policy"));
    if (policy.isEmpty()) {
      entry.error(Code.MISSING_FIELD, "this entry has no `policy`", "add the name of the policy");
    }
    String rule = text(fields.get("rule"));
    Status status = status(entry, either(fields.get("result"), fields.get("status")));
    Path patched = path(either(fields.get("patchedResources"), fields.get("patchedResource")));
    List<Path> generated =
        fields.get("generatedResources").hasContent()
            ? paths(fields.get("generatedResources"))
            : Stream.ofNullable(path(fields.get("generatedResource"))).toList();
    Operation operation = operation(fields.get("operation"));
    boolean needsPatched = StrictFields.flag(fields.get("failOnMissingResources"));
    Optional.ofNullable(path(fields.get("cloneSourceResource"))).ifPresent(cloneSources::add);
    return resources(entry, fields).stream()
        .map(
            named ->
                new Expectation(
                    named.getKey().position(),
                    policy,
                    rule,
                    named.getValue(),
                    status,
                    operation,
                    patched,
                    generated,
                    needsPatched));
  }

  private static List<Map.Entry<Field, ResourceName>> resources(Field entry, Field fields) {
    String kind = text(fields.get("kind"));
    String namespace = text(fields.get("namespace"));
    List<Field> names = new ArrayList<>(elements(fields.get("resources")));
    if (fields.get("resource").hasContent()) {
      names.add(fields.get("resource"));
    }
    List<Map.Entry<Field, ResourceName>> resources = new ArrayList<>();
    for (Field name : names) {
      // A name such as 123 is a number to YAML.
      String written = name.json().isValueNode() && name.hasContent() ? name.json().asText() : "";
      if (written.isEmpty()) {
        name.error(
            Code.INVALID_VALUE,
            "this is no name of a resource",
            "write `name` or `namespace/name`");
      }
      resources.add(Map.entry(name, ResourceName.of(kind, namespace, written)));
    }
    elements(fields.get("resourceSpecs"))
        .forEach(spec -> resources.add(Map.entry(spec, specified(spec, kind))));
    return resources.isEmpty()
        ? List.of(Map.entry(entry, ResourceName.of(kind, namespace, "")))
        : resources;
  }

  private static ResourceName specified(Field entry, String kind) {
    Field spec = StrictFields.only(entry, SPEC_FIELDS);
    String group = text(spec.get("group"));
    String version = text(spec.get("version"));
    return new ResourceName(
        group.isEmpty() || version.isEmpty() ? version : group + "/" + version,
        spec.get("kind").textOr(kind),
        text(spec.get("namespace")),
        text(spec.get("name")),
        false);
  }

  private static Field either(Field current, Field older) {
    if (current.hasContent() && older.hasContent() && !current.json().equals(older.json())) {
      older.error(
          Code.CONFLICTING_FIELDS,
          "`" + older.key() + "` contradicts `" + current.key() + "`",
          "remove `" + older.key() + "`, which is the older spelling");
    }
    return current.hasContent() ? current : older;
  }

  private static Status status(Field entry, Field result) {
    String written = result.json().asText();
    if (STATUSES.contains(written)) {
      return Status.valueOf(written.toUpperCase(Locale.ROOT));
    }
    if (result.hasContent()) {
      result.error(
          Code.INVALID_VALUE,
          "`" + written + "` is not a result",
          Spelling.help(written, STATUSES));
    } else {
      entry.error(
          Code.MISSING_FIELD,
          "this entry has no `result`",
          "add one of " + Spelling.list(STATUSES));
    }
    return Status.ERROR;
  }

  private List<Path> paths(Field list) {
    return elements(list).stream().map(this::path).filter(Objects::nonNull).toList();
  }

  private @Nullable Path path(Field field) {
    return SuiteFiles.named(field, file);
  }
}
