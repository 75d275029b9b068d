package dev.pratique.maven;

import dev.pratique.offline.check.Baseline;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;

/** Records today's violations in a file, so that <code>check</code> fails only on new ones. */
@Mojo(name = "baseline", requiresProject = false, threadSafe = true)
public final class BaselineMojo extends ResourcesMojo {
  @Override
  void run() throws MojoFailureException {
    if (!check(check -> check.baseline(Baseline.recordedIn(baselineFile()))).isSuccess()) {
      throw new MojoFailureException(
          "No baseline was written, since an input cannot be used; see above");
    }
  }
}
