package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Users, and the clauses and variables that ask about them. */
final class Users {
  private final Dice dice;

  Users(Dice dice) {
    this.dice = dice;
  }

  ObjectNode user() {
    return object(
        "apiVersion", "cli.kyverno.io/v1alpha1",
        "kind", "UserInfo",
        "roles", words(0, "shop:editor shop:viewer ops:editor"),
        "clusterRoles", words(0, "cluster-admin view system:node"),
        "userInfo",
            object(
                "username",
                dice.word(
                    "dana dana system:serviceaccount:shop:web system:serviceaccount:ops:ci devs"),
                "groups",
                words(0, "devs system:masters system:serviceaccounts:shop")));
  }

  /** Adds clauses about the user to a filter. */
  ObjectNode narrowed(ObjectNode filter) {
    for (String clause : dice.some(2, List.of("roles", "clusterRoles", "subjects"))) {
      filter.set(
          clause,
          switch (clause) {
            case "roles" -> words(1, "shop:editor shop:viewer ops:editor shop:* *:editor");
            case "clusterRoles" -> words(1, "cluster-admin view system:node system:* * edit");
            default -> dice.several(1, 2, this::subject);
          });
    }
    return filter;
  }

  private ObjectNode subject() {
    return switch (dice.below(3)) {
      case 0 ->
          object(
              "kind",
              "User",
              "name",
              dice.word("dana d* * devs system:serviceaccount:shop:web system:serviceaccount:*"));
      case 1 -> object("kind", "Group", "name", dice.word("devs dana system:* system:masters *"));
      default ->
          object(
              "kind",
              "ServiceAccount",
              "name",
              dice.word("web ci * w?b"),
              "namespace",
              dice.word("shop ops *"));
    };
  }

  String variable() {
    return dice.word(
        "request.userInfo.username request.userInfo.groups request.userInfo request.roles"
            + " request.clusterRoles serviceAccountName serviceAccountNamespace request.userInfo.uid");
  }

  private ArrayNode words(int least, String words) {
    return list(
        Trees.elements(dice.several(least, 2, () -> dice.word(words))).distinct().toArray());
  }
}
