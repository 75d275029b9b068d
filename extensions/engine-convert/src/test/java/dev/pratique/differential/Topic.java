package dev.pratique.differential;

import java.util.Arrays;
import java.util.stream.Stream;

/** What a batch is about. */
enum Topic {
  PATTERNS,
  OPERATORS,
  FUNCTIONS,
  EXPRESSIONS,
  CONTEXT,
  BUILT_IN_VARIABLES,
  DENY,
  VALIDATE_FOREACH,
  MATCH,
  AUTOGEN,
  POD_SECURITY,
  MERGE,
  JSON_PATCH,
  MUTATE_FOREACH,
  MUTATE_AUTOGEN,
  GENERATE,
  EXCEPTIONS,
  USERS,
  UPDATES,
  DELETIONS;

  static final long SEED = Long.getLong("differential.seed", 1);
  static final int ROUNDS = Integer.getInteger("differential.rounds", 1);
  static final int SIZE = Integer.getInteger("differential.size", 1);

  static Stream<Topic> chosen() {
    String wanted = System.getProperty("differential.topics", ".*");
    return Arrays.stream(values()).filter(topic -> topic.name().matches(wanted));
  }

  Dice dice() {
    return new Dice(SEED * 31 + name().hashCode());
  }
}
