package dev.pratique.image.internal.verify;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.ImageException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on the host's executor, or else on the calling thread, so that those with equal keys
 * which overlap in time run once. Whoever joins a task waits on its own thread, and so takes none
 * of the executor's. Thread-safe.
 */
final class SharedWork<T> {
  private final @Nullable Executor executor;
  private final ConcurrentMap<Object, Task> running = new ConcurrentHashMap<>();

  private final class Task extends FutureTask<T> {
    private final Object key;
    private final Deadline deadline;
    private volatile boolean ranOutOfTime;

    Task(Object key, Deadline deadline, Callable<T> work) {
      super(work);
      this.key = key;
      this.deadline = deadline;
    }

    // Leaving the map first keeps anybody from joining a task that has its result.
    @Override
    protected void set(T result) {
      leave();
      super.set(result);
    }

    @Override
    protected void setException(Throwable problem) {
      leave();
      super.setException(problem);
    }

    void abandon() {
      leave();
      cancel(true);
    }

    private void leave() {
      ranOutOfTime = deadline.isExpired();
      running.remove(key, this);
    }
  }

  SharedWork(@Nullable Executor executor) {
    this.executor = executor;
  }

  /** Starts or joins a task, and returns the way to wait for its result until the deadline. */
  Supplier<T> start(Object key, Deadline deadline, Callable<T> work) {
    Task own = new Task(key, deadline, work);
    Task task = running.merge(key, own, (other, mine) -> other.deadline.isExpired() ? mine : other);
    boolean isOwn = task.equals(own);
    if (isOwn) {
      run(own);
    }
    return () -> {
      T result = await(task, isOwn, deadline);
      // Null means that the task's owner gave up early, so this request starts the work anew.
      return result != null ? result : start(key, deadline, work).get();
    };
  }

  private void run(Task task) {
    if (executor == null) {
      task.run();
      return;
    }
    try {
      executor.execute(task);
    } catch (RuntimeException e) {
      task.setException(unanswered("the host's executor refused the work"));
    }
  }

  private @Nullable T await(Task task, boolean isOwn, Deadline deadline) {
    try {
      T result = task.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
      return !isOwn && task.ranOutOfTime && !deadline.isExpired() ? null : result;
    } catch (CancellationException e) {
      return null;
    } catch (ExecutionException e) {
      if (!isOwn && task.ranOutOfTime && !deadline.isExpired()) {
        return null;
      }
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw unanswered(cause.toString());
    } catch (TimeoutException e) {
      abandonIf(isOwn, task);
      throw ImageException.timeout();
    } catch (InterruptedException e) {
      abandonIf(isOwn, task);
      Thread.currentThread().interrupt();
      throw unanswered("interrupted");
    }
  }

  private void abandonIf(boolean isOwn, Task task) {
    if (isOwn) {
      task.abandon();
    }
  }
}
