package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.internal.crypto.Documents;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;

/** Checks a log's signed note of its size and root hash (C2SP tlog-checkpoint). */
final class Checkpoints {
  private static final int KEY_HINT_BYTES = 4;
  private static final int MAX_SIGNATURES = 100;

  private Checkpoints() {}

  static void verify(String checkpoint, long treeSize, byte[] rootHash, LogKey log, String logId) {
    int split = checkpoint.lastIndexOf("\n\n");
    String note = checkpoint.substring(0, split + 1);
    String[] lines = note.split("\n", 4);
    if (lines.length < 4 || lines[0].isEmpty()) {
      throw rejected("the checkpoint is missing or malformed");
    }
    if (!lines[1].equals(Long.toString(treeSize))
        || !lines[2].equals(Base64.getEncoder().encodeToString(rootHash))) {
      throw rejected("the checkpoint is for another state of the log than the inclusion proof");
    }
    // Rekor 1 follows its name with " - " and the number of the tree.
    String name = lines[0].split(" ", 2)[0];
    String keyId = Objects.requireNonNullElse(log.checkpointId(), logId);
    String prefix = "\u2014 " + name + " ";
    boolean signed =
        checkpoint
            .substring(split + 2)
            .lines()
            .limit(MAX_SIGNATURES)
            .filter(line -> line.startsWith(prefix))
            .map(
                line -> Documents.base64(line.substring(prefix.length()), "a checkpoint signature"))
            .anyMatch(signature -> isSignature(signature, note, log, keyId));
    if (!signed) {
      throw rejected("the checkpoint is not signed by the log");
    }
  }

  private static boolean isSignature(byte[] hinted, String note, LogKey log, String keyId) {
    return hinted.length > KEY_HINT_BYTES
        && keyId.startsWith(HexFormat.of().formatHex(hinted, 0, KEY_HINT_BYTES))
        && log.signed(
            note.getBytes(UTF_8), Arrays.copyOfRange(hinted, KEY_HINT_BYTES, hinted.length));
  }
}
