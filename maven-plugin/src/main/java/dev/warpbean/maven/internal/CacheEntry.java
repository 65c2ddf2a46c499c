package dev.warpbean.maven.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** What one compilation made, in a folder that is named by a hash of all that went into it. */
public record CacheEntry(Path folder) {
  interface Filler {
    void fill(CacheEntry partial) throws IOException;
  }

  boolean exists() {
    return Files.exists(fatbin());
  }

  /** A build that is killed meanwhile leaves only a folder of another name. */
  void fill(Filler filler) throws IOException {
    Path partial =
        Files.createTempDirectory(
            Files.createDirectories(requireNonNull(folder.getParent())), "partial");
    filler.fill(new CacheEntry(partial));
    Folders.delete(folder);
    Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
  }

  Path fatbin() {
    return folder.resolve(NvccCall.FATBIN);
  }

  Path signatures() {
    return folder.resolve("signatures");
  }

  Path log() {
    return folder.resolve("log");
  }

  Path warnings() {
    return folder.resolve("warnings");
  }

  Path ptx(String number) {
    return folder.resolve(NvccCall.ptx(number));
  }
}
