package dev.pratique.offline.input;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.offline.internal.file.Chunks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses and works on documents on all cores, and delivers the products on the calling thread in
 * the order of the input. Only a few batches are under way at once, so memory does not grow with
 * the input. An input of one batch starts no thread.
 */
@Incubating
public final class ParallelReader {
  private static final int BATCH_SIZE = 8;
  private static final long HEAP_PER_BATCH = 16 << 20;
  private static final int LARGE_DOCUMENT = 128 << 10;

  private final int threads = Runtime.getRuntime().availableProcessors();
  private final long mostBatches =
      Math.max(2, Math.min(8L * threads, Runtime.getRuntime().maxMemory() / HEAP_PER_BATCH));
  private final Deque<CompletableFuture<List<Runnable>>> pending = new ArrayDeque<>();
  private final Limits limits;
  private final Function<Manifest, Runnable> work;
  private final Consumer<Diagnostic> problems;
  private List<Manifests> batch = new ArrayList<>();
  private @Nullable ExecutorService pool;

  private ParallelReader(
      Limits limits, Function<Manifest, Runnable> work, Consumer<Diagnostic> problems) {
    this.limits = limits;
    this.work = work;
    this.problems = problems;
  }

  /**
   * Works on each document, and returns when all are delivered.
   *
   * @param work runs on any thread, and returns the step that delivers its product; the diagnostics
   *     of an {@link InvalidInputException} from it count as problems
   * @param problems runs on the calling thread, in order with the deliveries
   */
  public static void forEach(
      Manifests source,
      Limits limits,
      Function<Manifest, Runnable> work,
      Consumer<Diagnostic> problems) {
    new ParallelReader(limits, work, problems).run(source);
  }

  static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "pratique-worker");
    thread.setDaemon(true);
    return thread;
  }

  private void run(Manifests source) {
    try {
      Chunks.cut(source, limits, this::add);
      drain();
    } finally {
      if (pool != null) {
        pool.shutdownNow();
      }
    }
  }

  private void drain() {
    List<Runnable> last = process(batch);
    batch = new ArrayList<>();
    while (!pending.isEmpty()) {
      deliverOldest();
    }
    last.forEach(Runnable::run);
  }

  private void add(Chunks.Chunk chunk) {
    if (chunk.size() > LARGE_DOCUMENT) {
      // Its tree can take thirty times its text, so nothing else is parsed meanwhile.
      drain();
      process(List.of(chunk.documents())).forEach(Runnable::run);
      return;
    }
    batch.add(chunk.documents());
    if (batch.size() < BATCH_SIZE) {
      return;
    }
    if (pool == null) {
      pool = Executors.newFixedThreadPool(threads, ParallelReader::daemon);
    }
    List<Manifests> full = batch;
    batch = new ArrayList<>();
    pending.add(CompletableFuture.supplyAsync(() -> process(full), pool));
    while (pending.size() >= mostBatches || (!pending.isEmpty() && pending.element().isDone())) {
      deliverOldest();
    }
  }

  private List<Runnable> process(List<Manifests> parts) {
    List<Runnable> deliveries = new ArrayList<>();
    Consumer<Diagnostic> onProblem = problem -> deliveries.add(() -> problems.accept(problem));
    Consumer<Manifest> onDocument =
        document -> {
          try {
            deliveries.add(work.apply(document));
          } catch (InvalidInputException e) {
            e.diagnostics().forEach(onProblem);
          }
        };
    for (Manifests part : parts) {
      part.read(limits, onDocument, onProblem);
    }
    return deliveries;
  }

  private void deliverOldest() {
    try {
      pending.remove().join().forEach(Runnable::run);
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }
}
