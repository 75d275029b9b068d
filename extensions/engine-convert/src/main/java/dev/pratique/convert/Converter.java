package dev.pratique.convert;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.convert.internal.check.SelfCheck;
import dev.pratique.convert.internal.policy.Documents;
import dev.pratique.convert.internal.policy.Output;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Converts ClusterPolicies, Policies, cleanup policies and their exceptions to the CEL kinds.
 *
 * <pre>{@code
 * Conversion conversion = Converter.create().convert(Manifests.of(Path.of("policies")));
 * conversion.files().forEach((name, yaml) -> System.out.println(yaml));
 * conversion.leftOut().forEach(System.err::println);
 * }</pre>
 *
 * <p>Each rule is run beside its conversion, on requests that are derived from it, and is left out
 * if the two differ. That check calls no cluster and no registry. Immutable.
 */
@Incubating
public final class Converter {

  private final Limits limits;
  private final List<Manifests> resources;
  private final boolean writesTests;

  private Converter(Limits limits, List<Manifests> resources, boolean writesTests) {
    this.limits = limits;
    this.resources = resources;
    this.writesTests = writesTests;
  }

  /** Returns a converter with the default limits. */
  public static Converter create() {
    return new Converter(Limits.defaults(), List.of(), false);
  }

  /** Returns a converter that reads and evaluates within other limits. */
  public Converter withLimits(Limits others) {
    return new Converter(requireNonNull(others), resources, writesTests);
  }

  /** Returns a converter that also checks each rule on the creation of some resources. */
  public Converter withResources(Manifests more) {
    return new Converter(
        limits, Stream.concat(resources.stream(), Stream.of(more)).toList(), writesTests);
  }

  /**
   * Returns a converter that also writes suites: of derived resources, and for those it is given.
   */
  public Converter withTests() {
    return new Converter(limits, resources, true);
  }

  /**
   * Converts the classic policies and exceptions among some documents. CustomResourceDefinitions
   * among them tell the plurals and fields of custom kinds.
   *
   * @throws InvalidInputException if a file cannot be read
   */
  public Conversion convert(Manifests... sources) {
    List<Manifest> documents = read(List.of(sources));
    List<Manifest> given = read(resources);
    ResourceSchemas schemas =
        ResourceSchemas.of(KindCatalog.builtIn())
            .with(Stream.concat(documents.stream(), given.stream()).map(Manifest::tree).toList());
    List<Request> requests =
        given.stream()
            .filter(each -> each.tree().hasNonNull("kind"))
            .map(each -> Request.create(each).withDefaultNamespace("default"))
            .toList();
    PolicyConversion.Setup setup =
        new PolicyConversion.Setup(
            schemas,
            limits,
            new SelfCheck(schemas.kinds(), limits),
            requests,
            namesOfCelPolicies(documents));
    List<Manifest> exceptions = classic(documents, "PolicyException");
    List<ExceptionSpec> specs =
        exceptions.stream()
            .map(each -> ExceptionSpec.read(Field.of(each, reportedByTheCompiler -> {})))
            .toList();
    PolicyEngine engine =
        PolicyEngine.builder().limits(limits).discovery(schemas.kinds()::all).build();
    Set<String> stems = new HashSet<>();
    List<PolicyConversion> policies = new ArrayList<>();
    for (Manifest source : classic(documents, "ClusterPolicy|Policy|(Cluster)?CleanupPolicy")) {
      PolicyConversion policy =
          new PolicyConversion(
              source, Output.unique(Output.safe(qualifiedName(source.tree())), stems), setup);
      List<Manifest> own =
          Stream.concat(
                  Stream.of(source),
                  specs.stream()
                      .filter(each -> names(each, source))
                      .map(each -> each.source().manifest()))
              .toList();
      Optional<Diagnostic> error =
          engine.compile((bounds, found, problems) -> own.forEach(found)).diagnostics().stream()
              .filter(Diagnostic::isError)
              .findFirst();
      if (error.isPresent()) {
        policy.refuse(error.get());
      } else if (Json.text(source.tree(), "kind").endsWith("CleanupPolicy")) {
        policy.convertCleanup();
      } else {
        policy.convertRules(specs);
      }
      policies.add(policy);
    }
    List<String> remarks = new ArrayList<>();
    List<JsonNode> stillNeeded = stillNeeded(specs, policies, remarks);
    Map<String, String> files = new LinkedHashMap<>();
    policies.forEach(
        policy -> policy.files().forEach((name, content) -> files.put(name, Output.yaml(content))));
    if (!stillNeeded.isEmpty()) {
      files.put(Output.CLASSIC_EXCEPTIONS, Output.yaml(stillNeeded));
    }
    if (writesTests) {
      files.putAll(new Suites(policies, files, setup, remarks).write(documents));
    }
    return new Conversion(policies, stillNeeded, files, remarks);
  }

  private List<Manifest> read(List<Manifests> sources) {
    List<Manifest> documents = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    sources.forEach(source -> source.read(limits, documents::add, problems::add));
    if (problems.stream().anyMatch(Diagnostic::isError)) {
      throw new InvalidInputException(problems);
    }
    return documents;
  }

  /** A document that is given twice, as by a folder and a file in it, counts once. */
  private static List<Manifest> classic(List<Manifest> documents, String kinds) {
    Set<JsonNode> seen = new HashSet<>();
    return documents.stream()
        .filter(
            each ->
                Json.text(each.tree(), "apiVersion").startsWith("kyverno.io/")
                    && Json.text(each.tree(), "kind").matches(kinds)
                    && seen.add(each.tree()))
        .toList();
  }

  /** Applying the output must not replace a policy that has been written in CEL already. */
  private static Set<String> namesOfCelPolicies(List<Manifest> documents) {
    return documents.stream()
        .map(Manifest::tree)
        .filter(
            each ->
                Json.text(each, "apiVersion").startsWith("policies.kyverno.io/")
                    && !each.at("/metadata/annotations").has(Documents.SOURCE_POLICY)
                    && !Json.text(each, "kind").equals("PolicyException"))
        .map(
            each ->
                each.at("/metadata/namespace").asText() + "/" + each.at("/metadata/name").asText())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static boolean names(ExceptionSpec exception, Manifest policy) {
    return exception.exceptions().stream()
        .anyMatch(entry -> entry.policyName().text().equals(qualifiedName(policy.tree())));
  }

  static String qualifiedName(JsonNode policy) {
    String namespace =
        Json.text(policy, "kind").equals("Policy")
            ? policy.at("/metadata/namespace").asText("default") + "/"
            : "";
    return namespace + policy.at("/metadata/name").asText();
  }

  /** Returns the exceptions that name a policy which is still a classic one, or was not given. */
  private static List<JsonNode> stillNeeded(
      List<ExceptionSpec> exceptions, List<PolicyConversion> policies, List<String> remarks) {
    Set<String> known =
        policies.stream()
            .map(each -> qualifiedName(each.source().tree()))
            .collect(Collectors.toSet());
    List<JsonNode> needed = new ArrayList<>();
    for (ExceptionSpec exception : exceptions) {
      List<String> unknown =
          exception.exceptions().stream()
              .map(entry -> entry.policyName().text())
              .filter(name -> !known.contains(name))
              .toList();
      unknown.forEach(
          name ->
              remarks.add(
                  "The exception at "
                      + exception.source().position()
                      + " names `"
                      + name
                      + "`, which was not given, and stays a classic one."));
      if (!unknown.isEmpty()
          || policies.stream()
              .anyMatch(each -> !each.remaining.isEmpty() && names(exception, each.source()))) {
        needed.add(exception.source().json());
      }
    }
    return needed;
  }
}
