package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.internal.value.json.Json;
import java.util.Arrays;
import java.util.List;

/** A Merkle audit path (RFC 9162, 2.1.3) from an entry to a root that the log has signed. */
final class InclusionProof {
  private static final byte[] LEAF = {0};
  private static final byte[] NODE = {1};
  private static final int MAX_HEIGHT = 64;

  private final long index;
  private final long treeSize;
  private final byte[] rootHash;
  private final List<byte[]> siblings;
  private final String checkpoint;

  /** Returns the hash under which a log keeps an entry. */
  static byte[] leafHash(byte[] body) {
    return Hash.SHA256.of(LEAF, body);
  }

  InclusionProof(JsonNode proof) {
    index = Documents.count(proof, "logIndex");
    treeSize = Documents.count(proof, "treeSize");
    rootHash = Documents.binary(proof, "rootHash");
    siblings =
        Documents.list(proof, "hashes", MAX_HEIGHT).stream()
            .map(hash -> Documents.base64(hash.asText(), "a hash of the inclusion proof"))
            .toList();
    checkpoint = Json.text(proof.path("checkpoint"), "envelope");
  }

  void verify(byte[] body, LogKey log, String logId) {
    if (index >= treeSize || !leadsToRoot(leafHash(body))) {
      throw rejected("the inclusion proof does not lead from the entry to the log's root");
    }
    Checkpoints.verify(checkpoint, treeSize, rootHash, log, logId);
  }

  private boolean leadsToRoot(byte[] leaf) {
    byte[] hash = leaf;
    int used = 0;
    for (long at = index, last = treeSize - 1; last > 0; at >>= 1, last >>= 1) {
      boolean isRightChild = (at & 1) == 1;
      // The last node of a level moves up unchanged if it has no sibling.
      if (isRightChild || at < last) {
        if (used == siblings.size() || siblings.get(used).length != hash.length) {
          return false;
        }
        byte[] sibling = siblings.get(used++);
        hash =
            isRightChild
                ? Hash.SHA256.of(NODE, sibling, hash)
                : Hash.SHA256.of(NODE, hash, sibling);
      }
    }
    return used == siblings.size() && Arrays.equals(hash, rootHash);
  }
}
