package dev.warpbean.runtime.internal.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.runtime.DeviceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class LibrariesTest {
  @Test
  void onlyAClassThatIsThereInAnotherVersionGetsAWarning() throws IOException {
    CRC32C own = new CRC32C();
    try (InputStream in = LibrariesTest.class.getResourceAsStream("LibrariesTest.class")) {
      own.update(in.readAllBytes());
    }
    Properties entries = new Properties();
    entries.setProperty("library." + LibrariesTest.class.getName(), Long.toString(own.getValue()));
    entries.setProperty("library.lib.Absent", "1");
    assertThat(warnings(entries)).isEmpty();

    entries.setProperty("library." + Test.class.getName(), "1");
    assertThat(warnings(entries))
        .singleElement()
        .asString()
        .contains("demo.Demo were built with another version of " + Test.class.getName() + ".");
  }

  private static List<String> warnings(Properties entries) {
    List<String> logged = new ArrayList<>();
    Logger logger = Logger.getLogger("dev.warpbean");
    logger.setFilter(record -> !logged.add(record.getMessage()));
    try {
      Libraries.warnIfChanged(
          new Manifest(
              new BuildOutput(LibrariesTest.class, "", "demo.Demo"),
              new Entries(entries, "", () -> new DeviceException("damaged")),
              List.of()));
    } finally {
      logger.setFilter(null);
    }
    return logged.stream().filter(message -> message.contains("another version")).toList();
  }
}
