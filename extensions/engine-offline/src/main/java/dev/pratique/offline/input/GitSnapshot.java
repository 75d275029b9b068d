package dev.pratique.offline.input;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.PasswordAuthentication;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.CredentialItem;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.FS;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the newest commit of a branch into memory. Nothing is checked out, so no hook, filter or
 * link of the repository has any effect. No other class uses JGit, which is optional.
 */
final class GitSnapshot {
  private static final int LARGEST_FILE = 64 << 20;

  private GitSnapshot() {}

  /** Returns the YAML and JSON files at or below a path, by their paths from the root. */
  static Map<String, byte[]> fetch(
      RemoteAddress.InGit place,
      @Nullable PasswordAuthentication login,
      String below,
      int timeoutSeconds)
      throws IOException {
    try (Repository repository =
            new InMemoryRepository.Builder()
                .setRepositoryDescription(new DfsRepositoryDescription("policies"))
                .setFS(FS.DETECTED)
                .build();
        Transport transport = Transport.open(repository, new URIish(place.url()))) {
      transport.setDepth(1);
      transport.setTimeout(timeoutSeconds);
      if (login != null) {
        transport.setCredentialsProvider(new OwnHostOnly(transport.getURI(), login));
      }
      try (FetchConnection connection = transport.openFetch()) {
        Ref tip = find(place.branch(), connection);
        connection.fetch(NullProgressMonitor.INSTANCE, List.of(tip), Set.of());
        return files(repository, requireNonNull(tip.getObjectId()), below);
      }
    } catch (URISyntaxException e) {
      throw new IOException("it is no address of a Git repository", e);
    }
  }

  private static Ref find(String branch, FetchConnection connection) throws IOException {
    return (branch.isEmpty()
            ? Stream.of("HEAD", "refs/heads/main")
            : Stream.of("refs/heads/" + branch, "refs/tags/" + branch))
        .map(connection::getRef)
        .filter(ref -> ref != null && ref.getObjectId() != null)
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    "the repository has no "
                        + (branch.isEmpty()
                            ? "default branch"
                            : "branch or tag `" + branch + "`")));
  }

  private static Map<String, byte[]> files(Repository repository, ObjectId tip, String below)
      throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (RevWalk commits = new RevWalk(repository);
        TreeWalk tree = new TreeWalk(repository)) {
      tree.addTree(commits.parseCommit(tip).getTree());
      tree.setRecursive(true);
      if (!below.isEmpty()) {
        tree.setFilter(org.eclipse.jgit.treewalk.filter.PathFilter.create(below));
      }
      while (tree.next()) {
        String path = tree.getPathString();
        if (FolderScan.isManifestName(path)) {
          if (tree.getFileMode().equals(FileMode.SYMLINK)) {
            throw new IOException(path + " is a link, which only a clone of your own can follow");
          }
          files.put(path, repository.open(tree.getObjectId(0)).getCachedBytes(LARGEST_FILE));
        }
      }
    } catch (LargeObjectException e) {
      throw new IOException("a file is larger than 64 MiB", e);
    }
    return files;
  }

  /** Keeps a redirect from taking the password elsewhere. */
  private static final class OwnHostOnly extends UsernamePasswordCredentialsProvider {
    private final URIish origin;

    OwnHostOnly(URIish origin, PasswordAuthentication login) {
      super(login.getUserName(), login.getPassword());
      this.origin = origin;
    }

    @Override
    public boolean get(URIish asking, CredentialItem... items) {
      return Objects.equals(asking.getHost(), origin.getHost())
          && asking.getPort() == origin.getPort()
          && super.get(asking, items);
    }
  }
}
