package dev.pratique.internal.classic.match;

import dev.pratique.User;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The clauses of a filter that ask who sends the request. Each is false when nobody does. */
final class UserClauses {
  private UserClauses() {}

  static List<Clause> compile(MatchFilter filter) {
    List<Clause> clauses = new ArrayList<>();
    if (!filter.subjects().isEmpty()) {
      clauses.add(subjects(filter.subjectList(), filter.subjects()));
    }
    if (!filter.roles().isEmpty()) {
      clauses.add(roles(filter.roles().source(), User::roles));
    }
    if (!filter.clusterRoles().isEmpty()) {
      clauses.add(roles(filter.clusterRoles().source(), User::clusterRoles));
    }
    return List.copyOf(clauses);
  }

  private static Clause subjects(Field field, List<MatchFilter.Principal> subjects) {
    List<Wildcard> names = new ArrayList<>();
    List<Wildcard> groups = new ArrayList<>();
    for (MatchFilter.Principal subject : subjects) {
      String name = subject.name().text();
      switch (subject.kind().text()) {
        case "User" -> names.add(Wildcard.of(name));
        case "Group" -> groups.add(Wildcard.of(name));
        case "ServiceAccount" ->
            names.add(
                Wildcard.of("system:serviceaccount:" + subject.namespace().text() + ":" + name));
        default ->
            subject
                .kind()
                .error(
                    Code.INVALID_VALUE,
                    "`" + subject.kind().text() + "` is not a kind of subject",
                    "use `User`, `Group` or `ServiceAccount`");
      }
    }
    Predicate<User> named =
        user ->
            Wildcard.anyMatches(names, user.name())
                || user.groups().stream().anyMatch(group -> Wildcard.anyMatches(groups, group));
    return new Clause(
        field,
        subject -> subject.request().user().filter(named).isPresent(),
        subject -> subject.requestJson().path("userInfo"));
  }

  private static Clause roles(Field field, Function<User, List<String>> rolesOf) {
    Set<String> wanted = Set.copyOf(field.texts());
    Function<Subject, List<String>> held =
        subject -> subject.userWithRoles().map(rolesOf).orElse(List.of());
    return new Clause(
        field,
        subject -> !Collections.disjoint(wanted, held.apply(subject)),
        held.andThen(Json::array));
  }
}
