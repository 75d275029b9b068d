package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.pratique.Deadline;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Remembers the servers that gave no sign of life, so that one request waits for such a server and
 * the others fail at once. Thread-safe.
 *
 * <p>A server counts as silent if a request ended without a reply, and no other request had one
 * meanwhile; an error or a slow download of one repository therefore stops no other. A caller with
 * clearly more time than was waited in vain still tries. After a pause one request at a time goes
 * through, and the first reply ends the outage.
 */
final class Outages {
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final Duration WAIT_FOR_PROBE = Duration.ofSeconds(1);

  private final LoadingCache<String, Server> servers =
      CacheBuilder.newBuilder()
          .maximumSize(1024)
          .expireAfterAccess(Duration.ofMinutes(5))
          .build(CacheLoader.from(Server::new));

  Server of(URI uri) {
    return servers.getUnchecked(uri.getScheme() + "://" + uri.getAuthority());
  }

  /** One scheme, host and port. */
  static final class Server {
    private long replies;
    private Duration silence = Duration.ZERO;
    private Deadline pause = Deadline.after(Duration.ZERO);
    private Deadline probe = pause;

    /** Throws if a request would wait in vain, and else returns a mark for {@link #wasSilent}. */
    synchronized long enter(Deadline deadline) throws InterruptedException {
      if (isHopeless(deadline) && pause.isExpired()) {
        if (probe.isExpired()) {
          probe = deadline;
          return replies;
        }
        // A server that is back answers the probe at once, and then nobody need be turned away.
        Deadline patience =
            Deadline.after(Collections.min(List.of(WAIT_FOR_PROBE, deadline.remaining())));
        while (isHopeless(deadline) && !patience.isExpired()) {
          wait(Math.max(1, patience.remaining().toMillis()));
        }
      }
      if (isHopeless(deadline)) {
        throw unanswered("the server has left an earlier request unanswered (limit: timeout)");
      }
      return replies;
    }

    /** Notes a reply, or a refused connection, which costs no wait either. */
    synchronized void replied() {
      replies++;
      silence = Duration.ZERO;
      probe = Deadline.after(Duration.ZERO);
      notifyAll();
    }

    synchronized void wasSilent(long mark, Duration waited) {
      if (mark == replies) {
        silence = Collections.max(List.of(silence, waited));
        pause = Deadline.after(PAUSE);
        probe = Deadline.after(Duration.ZERO);
      }
    }

    private boolean isHopeless(Deadline deadline) {
      return deadline.remaining().compareTo(silence.multipliedBy(3).dividedBy(2)) < 0;
    }
  }
}
