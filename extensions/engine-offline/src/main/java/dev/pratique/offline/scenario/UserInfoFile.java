package dev.pratique.offline.scenario;

import static dev.pratique.offline.internal.file.StrictFields.entries;
import static dev.pratique.offline.internal.file.StrictFields.only;
import static dev.pratique.offline.internal.file.StrictFields.text;
import static dev.pratique.offline.internal.file.StrictFields.texts;

import dev.pratique.User;
import dev.pratique.internal.document.Field;

/** Reads Kyverno's {@code UserInfo} file. */
final class UserInfoFile {
  private UserInfoFile() {}

  static User read(Field written) {
    Field document =
        only(written, "apiVersion", "kind", "metadata", "roles", "clusterRoles", "userInfo");
    Field info = only(document.get("userInfo"), "username", "uid", "groups", "extra");
    User user =
        User.named(text(info.get("username")))
            .withUid(text(info.get("uid")))
            .withGroups(texts(info.get("groups")))
            .withRoles(texts(document.get("roles")))
            .withClusterRoles(texts(document.get("clusterRoles")));
    for (Field extra : entries(info.get("extra"))) {
      user = user.withExtra(extra.key(), texts(extra));
    }
    return user;
  }
}
