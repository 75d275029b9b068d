package dev.pratique.internal.extension.environment;

/**
 * Names a value that is worked out once per evaluation; see {@link Environment#memo}.
 *
 * @param <T> the type of the value
 */
public interface MemoKey<T> {
  /** Returns a key that equals no other. */
  static <T> MemoKey<T> unique() {
    return new MemoKey<>() {};
  }
}
