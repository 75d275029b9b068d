package dev.pratique.image.internal.host;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.util.Objects.requireNonNull;

import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.spi.Lookup;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns whatever goes wrong in the host's code into an {@link ImageException}. */
public final class HostCalls {
  private HostCalls() {}

  public static <T> T guarded(String what, Supplier<T> call) {
    try {
      return requireNonNull(call.get(), "it returned null");
    } catch (AbortException | ImageException e) {
      throw e;
    } catch (RuntimeException e) {
      throw unanswered(what + " failed: " + e);
    }
  }

  public static <T> Optional<T> lookUp(String what, Supplier<Lookup<T>> call) {
    Lookup<T> answer = guarded(what, call);
    if (answer.failure().isPresent()) {
      throw unanswered(what + " failed: " + answer.failure().get());
    }
    return answer.value();
  }

  public static ImageException missing(String what, String setting) {
    return unanswered(what + " needs a source, but the engine was given no `" + setting + "`");
  }
}
