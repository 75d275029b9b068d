package dev.pratique.internal.classic.autogen;

import dev.pratique.Explanation;
import dev.pratique.internal.extension.match.KindTrigger;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps a generated rule off the other kinds that its origin names, and off a custom resource that
 * merely shares a controller's name.
 */
record ControllerMatcher(Matcher written, ControllerGroup controllers) implements Matcher {
  @Override
  public boolean matches(Subject subject) {
    if (!controllers.kinds().contains(subject.kind())) {
      subject
          .environment()
          .trace()
          .step(Explanation.Kind.MATCH, "the resource is no Pod controller");
      return false;
    }
    // A custom resource's group has a dot. Any other, such as the old `extensions`, is checked.
    if (subject.group().indexOf('.') >= 0 && controllers.apiGroupOf(subject.kind()) != null) {
      subject
          .environment()
          .trace()
          .step(Explanation.Kind.MATCH, "the resource is a custom one, and no Pod controller");
      return false;
    }
    return written.matches(subject);
  }

  @Override
  public List<KindTrigger> triggers() {
    return written.triggers().stream().map(this::inItsGroup).toList();
  }

  private KindTrigger inItsGroup(KindTrigger trigger) {
    String group = controllers.apiGroupOf(trigger.kind());
    return group == null
        ? trigger
        : new KindTrigger(
            group,
            trigger.version(),
            trigger.kind(),
            trigger.resource(),
            trigger.subresource(),
            trigger.operations(),
            trigger.excludedOperations());
  }

  @Override
  public Optional<Set<String>> namespaces() {
    return written.namespaces();
  }

  @Override
  public boolean dependsOnUser() {
    return written.dependsOnUser();
  }
}
