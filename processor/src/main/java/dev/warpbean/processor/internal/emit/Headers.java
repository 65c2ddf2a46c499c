package dev.warpbean.processor.internal.emit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Warpbean's own headers, which are resources beside this class. */
final class Headers {
  private static final String FOLDER = "warpbean/";
  private static final Pattern INCLUDE = Pattern.compile("^#include \"(.+)\"", Pattern.MULTILINE);

  private Headers() {}

  /** The text of those among {@code includes}, and of those that they include, by path. */
  static Map<String, String> neededBy(Collection<String> includes) {
    Map<String, String> headers = new TreeMap<>();
    Deque<String> pending = new ArrayDeque<>(includes);
    while (!pending.isEmpty()) {
      String path = pending.remove();
      if (path.matches(FOLDER + "\\w+\\.cuh") && !headers.containsKey(path)) {
        read(path.substring(FOLDER.length()))
            .ifPresent(
                text -> {
                  headers.put(path, text);
                  INCLUDE
                      .matcher(text)
                      .results()
                      .forEach(include -> pending.add(FOLDER + include.group(1)));
                });
      }
    }
    return headers;
  }

  private static Optional<String> read(String name) {
    try (InputStream in = Headers.class.getResourceAsStream(name)) {
      return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
