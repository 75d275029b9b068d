package dev.pratique;

/** The operation of an admission request. */
public enum Operation {
  /** A resource is created. */
  CREATE,
  /** A resource is replaced or patched. */
  UPDATE,
  /** A resource is deleted. */
  DELETE,
  /** A connection is opened, as by {@code kubectl exec}. */
  CONNECT
}
