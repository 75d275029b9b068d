package dev.pratique.kubernetes.internal.background.cleanup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Deletes resources when their {@link TimeToLive} is over, of each kind that the controller may
 * list, watch and delete. It holds only their names and times.
 */
public final class Expirer implements Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(Expirer.class.getName());
  private static final String FOLLOWING = "finding the kinds that can expire";
  private static final String PROPAGATION = "cleanup.kyverno.io/propagation-policy";
  private static final List<String> VERBS = List.of("delete", "list", "watch");

  private final BackgroundContext context;
  private final Predicate<JsonNode> excluded;
  private final WorkQueue permissions = new WorkQueue("ttl-kinds");
  private final WorkQueue deletions = new WorkQueue("ttl");
  private final Informers informers;
  private final Map<Ref, Instant> expiries = new ConcurrentHashMap<>();
  private final Map<ApiResource, Boolean> permitted = new HashMap<>();
  private final Runnable stopListening;

  /** Starts to watch for labelled resources, of which it leaves the excluded ones alone. */
  public Expirer(BackgroundContext context, Predicate<JsonNode> excluded) {
    this.context = context;
    this.excluded = excluded;
    this.informers = new Informers(context.connection(), TimeToLive.LABEL, this);
    deletions.every("finding what has expired", Duration.ofSeconds(1), this::deleteExpired);
    permissions.every(
        "checking permissions again",
        Duration.ofMinutes(1),
        () -> {
          permitted.clear();
          follow();
        });
    Runnable followSoon = () -> permissions.add(FOLLOWING, this::follow);
    this.stopListening = context.connection().discovery().changes().listen(followSoon);
    followSoon.run();
  }

  private void follow() {
    Catalog catalog = context.catalog();
    Set<ApiResource> kinds =
        catalog.served().stream()
            .filter(served -> served.verbs().containsAll(VERBS))
            .map(Catalog.Served::resource)
            .filter(kind -> catalog.preferred(kind.group(), kind.kind()).equals(Optional.of(kind)))
            .filter(kind -> permitted.computeIfAbsent(kind, this::isPermitted))
            .collect(Collectors.toSet());
    informers.watchOnly(kinds);
    expiries.keySet().removeIf(ref -> kinds.stream().noneMatch(ref::hasKind));
  }

  private boolean isPermitted(ApiResource kind) {
    return VERBS.stream().allMatch(verb -> isPermitted(verb, kind));
  }

  private boolean isPermitted(String verb, ApiResource kind) {
    ObjectNode review = Trees.object().put("apiVersion", "authorization.k8s.io/v1");
    review
        .put("kind", "SelfSubjectAccessReview")
        .putObject("spec")
        .putObject("resourceAttributes")
        .put("verb", verb)
        .put("group", kind.group())
        .put("resource", kind.plural());
    return context
        .connection()
        .api()
        .send(
            "POST",
            "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
            review,
            Api.patiently())
        .at("/status/allowed")
        .asBoolean();
  }

  @Override
  public void changed(JsonNode resource) {
    Ref ref = Ref.of(resource);
    Optional<Instant> expiry = TimeToLive.expiry(resource);
    if (expiry.isPresent()) {
      expiries.put(ref, expiry.get());
    } else {
      expiries.remove(ref);
      LOG.log(
          Level.WARNING,
          "keeping {0}: its label {1} is neither a duration such as 4h nor a time such as"
              + " 2030-01-31T120000Z",
          ref,
          TimeToLive.LABEL);
    }
  }

  @Override
  public void deleted(Ref ref) {
    expiries.remove(ref);
  }

  private void deleteExpired() {
    if (!context.exclusionsAreKnown().getAsBoolean()) {
      return;
    }
    Instant now = context.now();
    expiries.forEach(
        (ref, expiry) -> {
          // If it is still there later, because it was excluded or could not be deleted, try again.
          if (!expiry.isAfter(now) && expiries.replace(ref, expiry, now.plus(context.resync()))) {
            deletions.add(
                "deleting the expired " + ref + " in " + ref.apiVersion(),
                () -> context.resources().find(ref).ifPresent(this::deleteIfExpired));
          }
        });
  }

  /** Judges what is stored now, since the label may have changed since the watch saw it. */
  private void deleteIfExpired(JsonNode stored) {
    if (!Trees.isTerminating(stored)
        && !excluded.test(stored)
        && TimeToLive.expiry(stored).filter(time -> !time.isAfter(context.now())).isPresent()) {
      String propagation = stored.at("/metadata/annotations").path(PROPAGATION).asText("");
      context.resources().deleteUnchanged(stored, propagation);
      LOG.log(Level.INFO, "deleted {0}, whose time to live was over", Ref.of(stored));
    }
  }

  @Override
  public void close() {
    stopListening.run();
    permissions.close();
    informers.close();
    deletions.close();
  }
}
