package dev.pratique.offline.input;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.pratique.InvalidInputException;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;

/** A URL of policies, resources or suites. */
record RemoteAddress(URI uri) {
  /**
   * A place in a Git repository.
   *
   * @param name the repository's URL, as messages may show it
   * @param branch empty for the default one
   * @param path empty for the whole repository
   */
  record InGit(String url, String name, String branch, String path) {}

  static RemoteAddress parse(String url) {
    try {
      return new RemoteAddress(new URI(url));
    } catch (URISyntaxException e) {
      throw failure("<url>", "it is malformed at character " + (e.getIndex() + 1));
    }
  }

  /** Returns the URL without its login and its query, either of which may be a secret. */
  String name() {
    return withoutLogin(start() + uri.getRawPath());
  }

  boolean isFile(String branch) {
    return branch.isEmpty()
        && !uri.getRawPath().contains(".git/")
        && FolderScan.isManifestName(uri.getRawPath());
  }

  InGit inGit(String branch) {
    List<String> segments = Splitter.on('/').omitEmptyStrings().splitToList(uri.getRawPath());
    int marked = Iterables.indexOf(segments, segment -> segment.endsWith(".git"));
    int usual = uri.getScheme().equalsIgnoreCase("file") ? segments.size() : 2;
    int length = marked >= 0 ? marked + 1 : Math.min(usual, segments.size());
    String url = start() + "/" + String.join("/", segments.subList(0, length));
    String rest =
        URI.create("/" + String.join("/", segments.subList(length, segments.size())))
            .getPath()
            .substring(1);
    return branch.isEmpty()
        ? new InGit(url, withoutLogin(url), rest, "")
        : new InGit(url, withoutLogin(url), branch, rest);
  }

  private String start() {
    return uri.getScheme() + "://" + requireNonNullElse(uri.getRawAuthority(), "");
  }

  private static String withoutLogin(String url) {
    return url.replaceFirst("//[^/]*@", "//");
  }

  InvalidInputException failure(String cause) {
    return failure(name(), cause.replace(uri.toString(), name()).replaceAll("//[^/ ]*@", "//"));
  }

  private static InvalidInputException failure(String name, String cause) {
    return new InvalidInputException(
        List.of(
            Problem.error(
                Code.UNREADABLE_FILE,
                Position.of(name, 0, 0),
                "this cannot be fetched: " + cause,
                "give the URL of a .yaml file or of a Git repository, and check the branch and the login")));
  }
}
