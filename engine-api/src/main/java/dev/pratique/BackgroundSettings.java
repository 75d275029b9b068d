package dev.pratique;

import java.util.List;

/** What a controller has to know to carry out a rule after admission. Immutable. */
@Incubating
public interface BackgroundSettings {
  /** Returns whether what the rule generates is kept as desired, and deleted with its trigger. */
  default boolean synchronizes() {
    return false;
  }

  /** Returns whether the rule asks that all it generates stay when it or its policy is removed. */
  default boolean orphansTargets() {
    return false;
  }

  /** Returns whether stored resources count as triggers, whenever they were created. */
  default boolean appliesToExisting() {
    return false;
  }

  /** Returns whether the controller's own requests are ignored as triggers. */
  default boolean skipsOwnRequests() {
    return true;
  }

  /** Returns whether changes are written by server-side apply. */
  default boolean usesServerSideApply() {
    return false;
  }

  /** Returns whether each request of a trigger writes the targets again, synchronized or not. */
  default boolean reappliesOnTrigger() {
    return false;
  }

  /** Returns whether a target is deleted once an edit of the policy no longer names it. */
  default boolean deletesDroppedTargets() {
    return false;
  }

  /** Returns whether the rule mutates the stored resources that it matches, having no targets. */
  default boolean mutatesScannedResource() {
    return false;
  }

  /** Returns whether an update also matches if only its old object has the selected labels. */
  default boolean selectsByOldObject() {
    return false;
  }

  /** Returns false if the rule's expressions certainly read nothing of an update's old object. */
  default boolean readsOldObject() {
    return true;
  }

  /** Returns the kinds of the stored resources that the rule mutates, which may hold wildcards. */
  default List<String> targetKinds() {
    return List.of();
  }

  /** Returns the resources that the rule clones, but for those that depend on a variable. */
  default List<CloneSource> cloneSources() {
    return List.of();
  }

  /** Returns the propagation policy of a cleanup's deletions; empty for the API server's own. */
  default String deletionPropagation() {
    return "";
  }

  /** Stored resources that a rule clones. Immutable. */
  interface CloneSource {
    /** Returns the API version; empty if the policy states none. */
    String apiVersion();

    /** Returns the kind. */
    String kind();

    /** Returns the namespace; empty for a cluster-scoped kind. */
    String namespace();

    /** Returns the name; empty for any. */
    String name();
  }
}
