package dev.pratique.offline.input;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The globs that choose among the files below one folder. */
final class PathFilter {
  private final Path root;
  private final List<PathMatcher> includes;
  private final List<PathMatcher> excludes;
  private final Predicate<Path> isIgnored;

  PathFilter(
      Path root,
      List<PathMatcher> includes,
      List<PathMatcher> excludes,
      Predicate<Path> isIgnored) {
    this.root = root;
    this.includes = includes;
    this.excludes = excludes;
    this.isIgnored = isIgnored;
  }

  /** As in {@code .gitignore}, a glob without a slash applies at any depth. */
  static PathMatcher glob(String written) {
    String glob = written.replaceAll("^\\./|/$", "");
    String below = glob.startsWith("**/") ? glob.substring(3) : glob;
    boolean isAnyDepth = glob.startsWith("**/") || !glob.contains("/");
    try {
      // In Java's globs `a/**/b` needs a folder between the two; in everybody else's it does not.
      List<PathMatcher> forms =
          Stream.of(below, below.replace("/**/", "/"))
              .flatMap(form -> isAnyDepth ? Stream.of(form, "**/" + form) : Stream.of(form))
              .distinct()
              .map(form -> FileSystems.getDefault().getPathMatcher("glob:" + form))
              .toList();
      return path -> forms.stream().anyMatch(form -> form.matches(path));
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("`" + written + "` is no glob: " + e.getDescription(), e);
    }
  }

  boolean excludes(Path path) {
    return isIgnored.test(path) || matches(excludes, path);
  }

  boolean accepts(Path file) {
    return !excludes(file) && (includes.isEmpty() || matches(includes, file));
  }

  // A glob may be written from the folder that is searched, or from where its path starts.
  private boolean matches(List<PathMatcher> globs, Path path) {
    for (Path at = path;
        !globs.isEmpty() && at != null && at.startsWith(root);
        at = at.getParent()) {
      Path below = root.relativize(at);
      Path given = at.normalize();
      boolean isTop = at.equals(root);
      if ((!isTop || !Files.isDirectory(at))
          && globs.stream()
              .anyMatch(
                  glob ->
                      glob.matches(below)
                          || ((isTop || !given.isAbsolute()) && glob.matches(given)))) {
        return true;
      }
    }
    return false;
  }
}
