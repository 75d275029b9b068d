package dev.pratique.internal.classic.match;

import dev.pratique.User;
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

  static List<Clause> compile(Field filter) {
    List<Clause> clauses = new ArrayList<>();
    if (filter.get("subjects").hasContent()) {
      clauses.add(subjects(filter.get("subjects")));
    }
    if (filter.get("roles").hasContent()) {
      clauses.add(roles(filter.get("roles"), User::roles));
    }
    if (filter.get("clusterRoles").hasContent()) {
      clauses.add(roles(filter.get("clusterRoles"), User::clusterRoles));
    }
    return List.copyOf(clauses);
  }

  private static Clause subjects(Field field) {
    List<Wildcard> names = new ArrayList<>();
    List<Wildcard> groups = new ArrayList<>();
    for (Field subject : field.elements()) {
      String name = subject.get("name").text();
      switch (subject.get("kind").text()) {
        case "User" -> names.add(Wildcard.of(name));
        case "Group" -> groups.add(Wildcard.of(name));
        case "ServiceAccount" ->
            names.add(
                Wildcard.of(
                    "system:serviceaccount:" + subject.get("namespace").text() + ":" + name));
        default ->
            subject
                .get("kind")
                .error(
                    Code.INVALID_VALUE,
                    "`" + subject.get("kind").text() + "` is not a kind of subject",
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
