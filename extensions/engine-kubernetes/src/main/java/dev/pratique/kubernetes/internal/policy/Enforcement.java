package dev.pratique.kubernetes.internal.policy;

import dev.pratique.kubernetes.internal.work.Signal;

/** What stands between a compiled policy and its being in force. */
public interface Enforcement {
  /** For a host that registers its webhooks by other means. */
  Enforcement BY_HOST = () -> {};

  /** What became of a policy's wish for a native policy. */
  record Native(boolean generated, String message) {
    public static final Native NOT_ASKED_FOR = new Native(false, "");
  }

  /** Makes the current policies take effect, or throws. */
  void await();

  default Native nativeOf(PolicyId policy) {
    return Native.NOT_ASKED_FOR;
  }

  /** Fires when {@link #nativeOf} has another answer. */
  default Signal nativeChanges() {
    return new Signal();
  }
}
