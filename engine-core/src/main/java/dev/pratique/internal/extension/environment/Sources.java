package dev.pratique.internal.extension.environment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.User;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.Authorizer;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.ConfigMapSource;
import dev.pratique.spi.GlobalContextSource;
import dev.pratique.spi.HostResolver;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.NamespaceSource;
import dev.pratique.spi.ResourceSource;
import dev.pratique.spi.RoleSource;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The host's data sources, made safe to call. Each method returns null for what is absent, throws
 * {@link EvaluationException} if the source failed or threw, and throws {@link AbortException} if
 * it was never given, the deadline passed or the call would cross the {@link Boundary}.
 */
public final class Sources {
  private final Environment environment;
  private final HostSources host;
  private final @Nullable Executor executor;
  private final Boundary boundary;
  private final Budget budget;
  private final Trace trace;

  Sources(Environment environment, Boundary boundary) {
    Settings settings = environment.settings();
    this.environment = environment;
    this.boundary = boundary;
    this.host = settings.sources();
    this.executor = settings.executor();
    this.budget = environment.budget();
    this.trace = environment.trace();
  }

  public Boundary boundary() {
    return boundary;
  }

  public @Nullable JsonNode resource(
      String apiVersion, String kind, String namespace, String name) {
    boolean isNamespace = apiVersion.equals("v1") && kind.equals("Namespace");
    boundary.requireNamespace(
        isNamespace ? name : namespace, kind + " " + qualified(namespace, name));
    ResourceSource source = open(host.resources(), "stored resources", "resources");
    if (!isName(name) || !isNamespace(namespace)) {
      return null;
    }
    trace.noteKind(kind);
    JsonNode found =
        call(
            "reading " + kind + " " + qualified(namespace, name),
            deadline -> source.get(apiVersion, kind, namespace, name, deadline));
    if (found != null) {
      environment.noteKind(kind);
    }
    return found;
  }

  public @Nullable List<JsonNode> list(String apiVersion, String kind, String namespace) {
    boundary.requireNamespace(namespace, "a list of " + kind);
    ResourceSource source = open(host.resources(), "stored resources", "resources");
    if (!isNamespace(namespace)) {
      return List.of();
    }
    trace.noteKind(kind);
    List<JsonNode> found =
        call("listing " + kind, deadline -> source.list(apiVersion, kind, namespace, deadline));
    if (found == null) {
      environment.noteMissingData();
    } else if (!found.isEmpty()) {
      environment.noteKind(kind);
    }
    return found;
  }

  public @Nullable JsonNode configMap(String namespace, String name) {
    boundary.requireNamespace(namespace, "ConfigMap " + qualified(namespace, name));
    if (host.configMaps() == null && host.resources() != null) {
      return resource("v1", "ConfigMap", namespace, name);
    }
    ConfigMapSource source = open(host.configMaps(), "ConfigMaps", "configMaps");
    if (!isName(name) || !isNamespace(namespace)) {
      return null;
    }
    return call(
        "reading ConfigMap " + qualified(namespace, name),
        deadline -> source.get(namespace, name, deadline));
  }

  public boolean hasNamespaces() {
    return host.namespaces() != null || host.resources() != null;
  }

  public @Nullable JsonNode namespace(String name) {
    boundary.requireNamespace(name, "Namespace " + name);
    if (host.namespaces() == null && host.resources() != null) {
      return resource("v1", "Namespace", "", name);
    }
    NamespaceSource source = required(host.namespaces(), "Namespaces", "namespaces");
    return isName(name)
        ? call("reading Namespace " + name, deadline -> source.get(name, deadline))
        : null;
  }

  /** Kubernetes stores nothing under another name, and a source may build a path from it. */
  private static boolean isName(String text) {
    return !text.isEmpty()
        && !text.equals(".")
        && !text.equals("..")
        && text.indexOf('/') < 0
        && text.indexOf('%') < 0;
  }

  private static boolean isNamespace(String text) {
    return text.isEmpty() || isName(text);
  }

  public @Nullable JsonNode apiCall(CallHandler.Call request) {
    CallHandler handler = open(host.apiCalls(), "calls to the Kubernetes API", "apiCalls");
    CallHandler.Call sent = boundary.apiCall(request, handler);
    return noted(
        call(
            sent.method() + " " + sent.url(),
            "failed to " + sent.method() + " resource with raw url: " + sent.url() + ": ",
            deadline -> handler.call(sent, deadline)));
  }

  public @Nullable JsonNode serviceCall(CallHandler.Call request) {
    CallHandler handler = open(host.serviceCalls(), "calls to services", "serviceCalls");
    boundary.checkServiceCall(request, handler, host.servesNamespaces());
    return noted(
        call(request.method() + " " + request.url(), deadline -> handler.call(request, deadline)));
  }

  /** Like {@link #serviceCall}, but a reply with any status is an answer. */
  public CallHandler.Reply serviceReply(CallHandler.Call request) {
    CallHandler handler = open(host.serviceCalls(), "calls to services", "serviceCalls");
    boundary.checkServiceCall(request, handler, host.servesNamespaces());
    CallHandler.Reply reply =
        requireNonNullElse(
            call(
                request.method() + " " + request.url(),
                deadline -> handler.exchange(request, deadline)),
            CallHandler.Reply.of(404, null));
    reply.body().ifPresent(environment::noteValue);
    return reply;
  }

  public @Nullable JsonNode globalContext(String name) {
    boundary.requireClusterWide("global context entry " + name);
    GlobalContextSource source = open(host.globalContext(), "global context", "globalContext");
    return noted(
        call("reading global context entry " + name, deadline -> source.get(name, deadline)));
  }

  public boolean hasRoles() {
    return host.roles() != null;
  }

  public User withRoles(User user, String namespace) {
    RoleSource source = required(host.roles(), "the user's roles", "roles");
    return requireNonNullElse(
        call(
            "finding the roles of " + user.name(),
            deadline -> source.withRolesIn(namespace, user, deadline)),
        user);
  }

  public @Nullable JsonNode accessReview(JsonNode spec) {
    boundary.requireNamespace(
        Json.text(spec.path("resourceAttributes"), "namespace"), "that access right");
    Authorizer authorizer = open(host.authorizer(), "access reviews", "authorizer");
    return call("the access review", deadline -> authorizer.review(spec, deadline));
  }

  public @Nullable List<InetAddress> addresses(String name) {
    HostResolver resolver = open(host.hostResolver(), "host names resolved", "hostResolver");
    return call("resolving " + name, deadline -> resolver.addresses(name, deadline));
  }

  /**
   * Calls any code of the host's, on its executor if it gave one.
   *
   * @param what what is being done, as in "reading X"
   */
  public <T> @Nullable T call(String what, Function<Deadline, Lookup<T>> source) {
    return call(what, what + " failed: ", source);
  }

  private <T> @Nullable T call(
      String what, String beforeCause, Function<Deadline, Lookup<T>> source) {
    budget.checkDeadline();
    Deadline deadline = budget.deadline();
    // Running it as a task even on this thread gives one way to catch whatever it throws.
    FutureTask<Lookup<T>> task =
        new FutureTask<>(() -> requireNonNull(source.apply(deadline), "the source returned null"));
    Lookup<T> answer;
    try {
      if (executor == null) {
        task.run();
      } else {
        executor.execute(task);
      }
      answer = task.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      answer = Lookup.failed(String.valueOf(e.getCause()));
    } catch (RejectedExecutionException e) {
      throw new AbortException(what + " was refused by the host's executor");
    } catch (TimeoutException e) {
      task.cancel(true);
      throw new AbortException(what + " did not finish by the deadline (limit: timeout)");
    } catch (InterruptedException e) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new AbortException(what + " was interrupted");
    }
    Optional<String> failure = answer.failure();
    if (failure.isPresent()) {
      if (deadline.isExpired()) {
        // A source that keeps to the deadline reports it as a failure, which a default would cover.
        throw new AbortException(what + " did not finish by the deadline (limit: timeout)");
      }

      environment.noteMissingData();
      throw new EvaluationException(beforeCause + failure.get());
    }
    return answer.value().orElse(null);
  }

  private @Nullable JsonNode noted(@Nullable JsonNode reply) {
    if (reply != null) {
      environment.noteValue(reply);
    }
    return reply;
  }

  private static String qualified(String namespace, String name) {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }

  /** Returns a source whose data a rule can quote. */
  private <T> T open(@Nullable T source, String what, String builderMethod) {
    environment.requireDataSources();
    return required(source, what, builderMethod);
  }

  private static <T> T required(@Nullable T source, String what, String builderMethod) {
    if (source == null) {
      throw new AbortException(
          "the rule needs "
              + what
              + ", but the engine was given no `"
              + builderMethod
              + "` source");
    }
    return source;
  }
}
