package dev.pratique.offline.input;

import static java.util.Objects.requireNonNull;

import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.offline.internal.file.Chunks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.PasswordAuthentication;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Files at a URL or in a Git repository, addressed as on Kyverno's command line.
 *
 * <p>A URL that ends in {@code .yaml}, {@code .yml} or {@code .json} is one file. Any other names a
 * repository, which ends at the segment with {@code .git} or else at the second. What follows is
 * the branch or, if {@link #withBranch} gives that, a folder or file. Git needs {@code
 * org.eclipse.jgit:org.eclipse.jgit} on the class path.
 *
 * <p>Immutable. Whatever cannot be fetched throws {@link InvalidInputException}.
 */
@Incubating
public final class RemoteFiles {
  private static final Pattern REMOTE = Pattern.compile("(?is)(https?|file)://.*");
  private static final int LARGEST_DOWNLOAD = 64 << 20;
  private static final int TIMEOUT_SECONDS = 60;

  private final String branch;
  private final @Nullable PasswordAuthentication login;

  private RemoteFiles(String branch, @Nullable PasswordAuthentication login) {
    this.branch = branch;
    this.login = login;
  }

  /** Returns an instance without credentials, for each repository's default branch. */
  public static RemoteFiles anonymous() {
    return new RemoteFiles("", null);
  }

  /** Returns whether a location is a URL, and not a path. */
  public static boolean isUrl(String location) {
    return REMOTE.matcher(location).matches();
  }

  /** Returns a copy that reads this branch or tag; empty for the one that the URL names. */
  public RemoteFiles withBranch(String name) {
    return new RemoteFiles(requireNonNull(name), login);
  }

  /** Returns a copy that signs in to the host of each Git repository, and to no other. */
  public RemoteFiles withLogin(String user, String password) {
    return new RemoteFiles(branch, new PasswordAuthentication(user, password.toCharArray()));
  }

  /** Fetches one file, or the YAML and JSON files of a repository except hidden ones. */
  public Manifests open(String url) {
    RemoteAddress address = RemoteAddress.parse(url);
    if (address.isFile(branch)) {
      return download(url);
    }
    RemoteAddress.InGit place = address.inGit(branch);
    List<Manifests> files = new ArrayList<>();
    fetch(address, place, place.path())
        .forEach(
            (path, content) -> {
              if (!("/" + path).substring(place.path().length()).contains("/.")) {
                files.add(documents(place.name() + "/" + path, content));
              }
            });
    return Chunks.joined(files);
  }

  /** Fetches one file of at most 64 MiB, whatever its name. It can be read several times. */
  public static Manifests download(String url) {
    RemoteAddress address = RemoteAddress.parse(url);
    try {
      URLConnection connection = address.uri().toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_SECONDS * 1000);
      connection.setReadTimeout(TIMEOUT_SECONDS * 1000);
      connection.setRequestProperty("Accept", "*/*");
      if (connection instanceof HttpURLConnection http && http.getResponseCode() != 200) {
        throw address.failure("the server answered with status " + http.getResponseCode());
      }
      try (InputStream in = connection.getInputStream()) {
        if (String.valueOf(connection.getContentType()).startsWith("text/html")) {
          throw address.failure("this is a web page, and not the raw file");
        }
        byte[] content = in.readNBytes(LARGEST_DOWNLOAD + 1);
        if (content.length > LARGEST_DOWNLOAD) {
          throw address.failure("it is larger than 64 MiB");
        }
        if (content.length < connection.getContentLengthLong()) {
          throw address.failure("the download was cut off");
        }
        return documents(address.name(), content);
      }
    } catch (IOException e) {
      throw address.failure(e.toString());
    }
  }

  /**
   * Writes all YAML and JSON files of a repository into a folder, for suites, which name other
   * files.
   *
   * @return the folder or file there that the URL names
   */
  public Path checkOut(String url, Path folder) {
    RemoteAddress address = RemoteAddress.parse(url);
    RemoteAddress.InGit place = address.inGit(branch);
    try {
      for (Map.Entry<String, byte[]> file : fetch(address, place, "").entrySet()) {
        Path target = folder.resolve(file.getKey()).normalize();
        if (!target.startsWith(folder.normalize())) {
          throw address.failure("the path `" + file.getKey() + "` leads out of the repository");
        }
        Files.createDirectories(requireNonNull(target.getParent()));
        Files.write(target, file.getValue());
      }
      return folder.resolve(place.path());
    } catch (IOException | InvalidPathException e) {
      throw address.failure(e.toString());
    }
  }

  private Map<String, byte[]> fetch(
      RemoteAddress address, RemoteAddress.InGit place, String below) {
    try {
      Map<String, byte[]> files = GitSnapshot.fetch(place, login, below, TIMEOUT_SECONDS);
      if (files.isEmpty()) {
        throw address.failure("there is no YAML or JSON file there");
      }
      return files;
    } catch (IOException e) {
      throw address.failure(String.valueOf(e.getMessage()));
    }
  }

  private static Manifests documents(String name, byte[] content) {
    Chunks.Source source =
        (limits, chunks) ->
            Chunks.cut(Manifests.stream(name, new ByteArrayInputStream(content)), limits, chunks);
    return source;
  }
}
