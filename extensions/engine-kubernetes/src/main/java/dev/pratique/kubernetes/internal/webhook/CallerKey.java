package dev.pratique.kubernetes.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Tells the API server's calls from anybody else's, by a token in the registered path. The replicas
 * share the key behind the tokens through a Secret. Thread-safe.
 *
 * <p>When a fail-closed webhook cannot be reached, the API server quotes its URL to whoever sent
 * the request. Such a webhook's token therefore changes every hour, and is good only for reports,
 * Events and the calls of a validation or mutation. Work that changes resources needs the other
 * token, which is only ever registered on webhooks that fail open, whose failures nobody is shown.
 */
public final class CallerKey {
  private static final Logger LOG = System.getLogger(CallerKey.class.getName());
  private static final String NAME = "pratique-webhook-key";
  private static final String FIELD = "key";
  private static final Duration PERIOD = Duration.ofHours(1);

  private final Resources resources;
  private final Ref secret;
  private final Clock clock;

  /** The key in use, and then the one that it replaced, which may still be registered. */
  private volatile List<String> keys = List.of();

  private volatile Deadline replacedIsGoodUntil = Deadline.after(Duration.ZERO);
  private volatile String lastProblem = "";
  private volatile boolean isRegistered;
  private volatile Accepted accepted = new Accepted(List.of(), 0);

  public CallerKey(Resources resources, String namespace, Clock clock) {
    this.resources = resources;
    this.secret = new Ref("v1", "Secret", namespace, NAME);
    this.clock = clock;
  }

  /** Reads the key, and stores one if there is none. A failure is logged, and changes nothing. */
  public void refresh() {
    try {
      JsonNode stored = resources.find(secret).orElseGet(this::create);
      adopt(stored);
    } catch (ApiException e) {
      if (!e.isConflict() && !e.getMessage().equals(lastProblem)) {
        LOG.log(
            Level.WARNING,
            "cannot read or make {0}, without which no request leads to background work: {1}",
            secret,
            e.getMessage());
      }
      lastProblem = e.getMessage();
    }
  }

  private JsonNode create() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    List<String> known = keys;
    ObjectNode fresh = Trees.object().put("apiVersion", "v1").put("kind", "Secret");
    fresh.putObject("metadata").put("namespace", secret.namespace()).put("name", NAME);
    // If it was deleted, putting back the one in use loses no call.
    fresh
        .putObject("data")
        .put(FIELD, known.isEmpty() ? Base64.getEncoder().encodeToString(random) : known.get(0));
    try {
      return resources.create(fresh);
    } catch (ApiException e) {
      return resources.find(secret).orElseThrow(() -> e);
    }
  }

  private synchronized void adopt(JsonNode stored) {
    String key = stored.path("data").path(FIELD).asText("");
    if (key.isEmpty()) {
      throw new ApiException("it has no `" + FIELD + "`", null);
    }
    if (keys.isEmpty()) {
      keys = List.of(key);
    } else if (!keys.get(0).equals(key)) {
      replacedIsGoodUntil = Deadline.after(Duration.ofMinutes(1));
      keys = List.of(key, keys.get(0));
    }
  }

  /** Returns what gives the token to register for a route; nothing if there is no key. */
  Optional<Function<Route, String>> tokens() {
    if (keys.isEmpty()) {
      refresh();
    }
    long period = period();
    return keys.stream().findFirst().map(key -> route -> token(key, route.failsOpen(), period));
  }

  /** Returns whether a call came from the API server, or from someone who can read its webhooks. */
  public boolean accepts(Route.Call call, Deadline deadline) {
    if (call.token().isEmpty()) {
      return false;
    }
    if (keys.isEmpty()) {
      // A replica that has just started may be called before its first look.
      try {
        resources.find(secret, deadline).ifPresent(this::adopt);
      } catch (ApiException e) {
        LOG.log(Level.WARNING, "cannot read {0}: {1}", secret, e.getMessage());
      }
    }
    List<String> good = keys;
    if (good.size() > 1 && replacedIsGoodUntil.isExpired()) {
      good = good.subList(0, 1);
    }
    long now = period();
    Accepted known = accepted;
    if (known.period != now || !known.keys.equals(good)) {
      known = new Accepted(good, now);
      accepted = known;
    }
    boolean isAccepted = known.includes(call);
    if (isAccepted && !isRegistered) {
      isRegistered = true;
    }
    return isAccepted;
  }

  /**
   * Returns whether the API server has been seen to send a token. Until then it may be calling the
   * paths of an earlier release, or of a configuration that was written by hand.
   */
  public boolean isRegistered() {
    return isRegistered;
  }

  /** The tokens that are good in one period. Making one costs as much as a decision. */
  private static final class Accepted {
    private final List<String> keys;
    private final long period;
    private final List<byte[]> forChanges = new ArrayList<>();
    private final List<byte[]> forReports = new ArrayList<>();

    Accepted(List<String> keys, long period) {
      this.keys = keys;
      this.period = period;
      for (String key : keys) {
        forChanges.add(token(key, true, period).getBytes(UTF_8));
        for (long near : new long[] {period, period - 1, period + 1}) {
          forReports.add(token(key, false, near).getBytes(UTF_8));
        }
      }
    }

    boolean includes(Route.Call call) {
      byte[] given = call.token().getBytes(UTF_8);
      for (byte[] token : call.route().failsOpen() ? forChanges : forReports) {
        if (MessageDigest.isEqual(token, given)) {
          return true;
        }
      }
      return false;
    }
  }

  private long period() {
    return clock.millis() / PERIOD.toMillis();
  }

  private static String token(String key, boolean failsOpen, long period) {
    String purpose = failsOpen ? "changes" : "reports " + period;
    return Hashing.hmacSha256(key.getBytes(UTF_8))
        .hashString(purpose, UTF_8)
        .toString()
        .substring(0, 32);
  }
}
