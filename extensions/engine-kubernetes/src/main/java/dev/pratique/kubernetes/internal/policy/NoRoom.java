package dev.pratique.kubernetes.internal.policy;

import dev.pratique.Diagnostic;
import dev.pratique.PolicyStore;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import java.util.List;
import java.util.Optional;

/** What became of a document for which the {@link PolicyRoom} had no room. */
record NoRoom(PolicyId id, String reason, boolean keptPrevious) implements PolicyStore.Update {
  @Override
  public boolean applied() {
    return false;
  }

  @Override
  public boolean salvaged() {
    return false;
  }

  @Override
  public boolean changed() {
    return false;
  }

  @Override
  public List<Diagnostic> diagnostics() {
    return List.of(new Problem(Position.of(id.toString(), 0, 0), reason));
  }

  private record Problem(Position position, String message) implements Diagnostic {
    @Override
    public String code() {
      return Code.LIMIT_EXCEEDED.id();
    }

    @Override
    public boolean isError() {
      return true;
    }

    @Override
    public String help() {
      return "delete others, or give the controller more memory";
    }

    @Override
    public Optional<String> policy() {
      return Optional.empty();
    }

    @Override
    public Optional<String> rule() {
      return Optional.empty();
    }

    @Override
    public String toString() {
      return "%s error[%s] %s (help: %s)".formatted(position, code(), message, help());
    }
  }
}
