package dev.pratique.kubernetes.internal.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Lists and watches some resources on a thread of its own, and never gives up. Thread-safe.
 *
 * <p>The client's informer is not used. It binds each resource to its model within Jackson's
 * limits, so one with a long key or deep nesting ends the watch for good, and it holds whole pages
 * and queues of resources, however large. This one keeps only names and versions, and reads the
 * next event once the listener has returned.
 */
public final class Informer implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Informer.class.getName());
  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** The server checks permissions only when a watch opens, and a dead connection says nothing. */
  private static final int WATCH_SECONDS = 120;

  /** Receives one event at a time. */
  public interface Listener {
    void changed(JsonNode resource);

    default void deleted(Ref ref) {}

    /** Is called in place of {@link #deleted(Ref)} if the watch saw the deletion itself. */
    default void deleted(JsonNode lastState) {
      deleted(Ref.of(lastState));
    }

    /** Is called once, after all that was stored at the start has been passed on. */
    default void synced(ApiResource kind) {}
  }

  /** What to watch. An empty text does not narrow it. */
  public record Selection(ApiResource kind, String namespace, String name, String labels) {
    public static Selection all(ApiResource kind) {
      return new Selection(kind, "", "", "");
    }
  }

  private record Key(String namespace, String name) {
    static Key of(JsonNode resource) {
      return new Key(Trees.metadata(resource, "namespace"), Trees.metadata(resource, "name"));
    }
  }

  private final Connection connection;
  private final Selection selection;
  private final Listener listener;
  private final Map<Key, String> versions = new ConcurrentHashMap<>();
  private final Thread thread = Threads.named("watch").newThread(this::run);
  private volatile boolean synced;
  private volatile boolean current;
  private volatile boolean forbidden;
  private volatile boolean closed;

  /** Where the next watch goes on; null if a list is needed first. */
  private @Nullable String resumeAt;

  private String lastProblem = "";
  private Duration pause = FIRST_PAUSE;

  private Informer(Connection connection, Selection selection, Listener listener) {
    this.connection = connection;
    this.selection = selection;
    this.listener = listener;
  }

  /** Starts to list and watch, without waiting for the server. */
  public static Informer start(Connection connection, Selection selection, Listener listener) {
    Informer informer = new Informer(connection, selection, listener);
    informer.thread.start();
    return informer;
  }

  /** Returns whether all that was stored at the start has been passed on. */
  public boolean isSynced() {
    return synced;
  }

  /** Returns whether changes are arriving, so that what the listener has is up to date. */
  public boolean isCurrent() {
    return current;
  }

  /** Returns whether the last attempt was refused for lack of permissions. */
  public boolean isForbidden() {
    return forbidden;
  }

  boolean contains(Ref ref) {
    return versions.containsKey(new Key(ref.namespace(), ref.name()));
  }

  private void run() {
    while (!closed) {
      try {
        watch(resumeAt == null ? list() : resumeAt);
      } catch (RuntimeException | OutOfMemoryError e) {
        failed(e);
      }
      Threads.pause(pause);
    }
  }

  private String list() {
    Set<Key> gone = new HashSet<>(versions.keySet());
    String version =
        connection
            .resources()
            .list(
                selection,
                Api::patiently,
                resource -> {
                  gone.remove(Key.of(resource));
                  changed(resource);
                });
    ApiResource kind = selection.kind();
    for (Key key : gone) {
      versions.remove(key);
      Ref ref = new Ref(kind.apiVersion(), kind.kind(), key.namespace(), key.name());
      tell(key, () -> listener.deleted(ref));
    }
    resumeAt = version;
    if (!synced) {
      synced = true;
      tell("its first list", () -> listener.synced(kind));
    }
    return version;
  }

  private void watch(String from) {
    int seconds = WATCH_SECONDS + ThreadLocalRandom.current().nextInt(WATCH_SECONDS);
    String path =
        Resources.query(selection)
            + "&watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + seconds
            + "&resourceVersion="
            + Resources.escape(from);
    connection
        .api()
        .watch(path, Deadline.after(Duration.ofSeconds(seconds + 15L)), this::opened, this::take);
  }

  private void opened() {
    current = true;
    forbidden = false;
    lastProblem = "";
    pause = FIRST_PAUSE;
  }

  private void take(JsonNode event) {
    String type = event.path("type").asText();
    if (type.equals("ERROR") || !(event.path("object") instanceof ObjectNode object)) {
      JsonNode status = event.path("object");
      throw new ApiException(
          status.path("code").asInt(500), status.path("message").asText(), status);
    }
    resumeAt = Trees.metadata(object, "resourceVersion");
    if (type.equals("DELETED")) {
      versions.remove(Key.of(object));
      tell(Key.of(object), () -> listener.deleted(Resources.withKind(object, selection.kind())));
    } else if (!type.equals("BOOKMARK")) {
      changed(Resources.withKind(object, selection.kind()));
    }
  }

  private void changed(JsonNode resource) {
    String version = Trees.metadata(resource, "resourceVersion");
    if (!version.equals(versions.put(Key.of(resource), version))) {
      tell(Key.of(resource), () -> listener.changed(resource));
    }
  }

  // An exception would end the watch, and one resource would then hold up all others.
  private void tell(Object about, Runnable event) {
    try {
      if (!closed) {
        event.run();
      }
    } catch (RuntimeException | StackOverflowError e) {
      LOG.log(Level.ERROR, "cannot take in " + selection.kind() + ", " + about, e);
    }
  }

  private void failed(Throwable problem) {
    int code = problem instanceof ApiException refusal ? refusal.code() : 0;
    current = false;
    forbidden = problem instanceof ApiException refusal && refusal.isForbidden();
    // After a broken connection the watch can go on where it was; after a refusal it cannot.
    if (code != 0) {
      resumeAt = null;
    }
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    String text = requireNonNullElse(problem.getMessage(), problem.toString());
    // 410 only says that the server has forgotten that far back.
    if (!closed && code != 410 && !text.equals(lastProblem)) {
      LOG.log(Level.WARNING, "cannot watch {0}, and will keep trying: {1}", selection.kind(), text);
    }
    lastProblem = text;
  }

  @Override
  public void close() {
    closed = true;
    current = false;
    thread.interrupt();
  }
}
