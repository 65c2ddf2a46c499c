package dev.warpbean.processor.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpbean.processor.internal.ir.Layout;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.lang.model.element.TypeElement;

/** A class's entries: its kernels, then those of its reductions, then those of its maps. */
public record KernelClass(
    TypeElement type, String binaryName, String packageName, List<Entry> entries) {
  public static final String RESOURCE_FOLDER = "META-INF/warpbean/";

  /** {@code BlasKernels}, or {@code Outer_InnerKernels} for a nested class. */
  public String launcherName() {
    String qualified = type.getQualifiedName().toString();
    return qualified
            .substring(packageName.isEmpty() ? 0 : packageName.length() + 1)
            .replace('.', '_')
        + "Kernels";
  }

  public String qualifiedLauncherName() {
    return packageName.isEmpty() ? launcherName() : packageName + "." + launcherName();
  }

  /** The path of the class's manifest, CUDA source and fatbin, without their endings. */
  public String resource() {
    return RESOURCE_FOLDER + fileName(binaryName);
  }

  /** A name that every file system, shell and tool takes. */
  public static String fileName(String binaryName) {
    return Pattern.compile("[^A-Za-z0-9_.]")
        .matcher(binaryName)
        .replaceAll(
            match ->
                match.group().equals("$")
                    ? "-"
                    : "+" + Integer.toHexString(match.group().codePointAt(0)) + "+");
  }

  /** Changes whenever the launcher would pass its arguments differently. */
  public String signature() {
    StringBuilder text = new StringBuilder();
    for (Entry entry : entries) {
      text.append(entry.label()).append(entry.role()).append('\n');
      entry
          .slots()
          .forEach(
              parameter ->
                  text.append(parameter.kind())
                      .append(parameter.rank())
                      .append(Layout.describe(parameter.plainType()))
                      .append('\n'));
    }
    return hash(text.toString());
  }

  /** The number of the first entry of {@code reduction} itself. */
  public int indexOf(ReduceFunction reduction) {
    return IntStream.range(0, entries.size())
        .filter(
            index ->
                entries.get(index).role() == Entry.Role.REDUCE
                    && reduction.equals(entries.get(index).reduction()))
        .findFirst()
        .orElseThrow();
  }

  public static String hash(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-256", e);
    }
  }
}
