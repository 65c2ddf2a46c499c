package dev.warpbean.processor.internal.library;

import dev.warpbean.processor.internal.model.Declarations;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import javax.annotation.processing.Filer;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.PackageElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.StandardLocation;

/** The files of compiled classes: javac's class path and module path, and the JDK that runs it. */
public final class ClassPath {
  public static final String CLASS = ".class";

  private final Filer filer;
  private final Elements elements;
  private final Map<String, Optional<ModuleElement>> modules = new HashMap<>();
  private final Map<String, Optional<Long>> checksums = new HashMap<>();
  private final Map<String, Long> used = new TreeMap<>();

  /** Under {@code --release} javac's own view of the JDK has no code, so this asks the image. */
  private static final class Jdk {
    static final Map<String, ModuleReference> BY_PACKAGE = new HashMap<>();

    static {
      ModuleFinder.ofSystem()
          .findAll()
          .forEach(
              module ->
                  module.descriptor().packages().forEach(name -> BY_PACKAGE.put(name, module)));
    }
  }

  public ClassPath(Filer filer, Elements elements) {
    this.filer = filer;
    this.elements = elements;
  }

  public static boolean isJdk(String className) {
    return className.startsWith("java.") || Jdk.BY_PACKAGE.containsKey(packageOf(className));
  }

  public static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  /** The class's file with that ending. In a multi-release jar it is the one that javac sees. */
  public Optional<byte[]> read(String className, String ending) throws IOException {
    String path = className.replace('.', '/') + ending;
    ModuleReference ofJdk = Jdk.BY_PACKAGE.get(packageOf(className));
    if (ofJdk == null) {
      return contents(open(className, path));
    }
    try (ModuleReader reader = ofJdk.open()) {
      return contents(reader.open(path));
    }
  }

  /** Notes that the present kernels depend on this version of a library's class. */
  public void noteUse(String className) {
    if (!isJdk(className) && !Declarations.isOwn(className)) {
      checksums
          .computeIfAbsent(className, this::checksum)
          .ifPresent(sum -> used.put(className, sum));
    }
  }

  /** The checksum of each class that was used since the last call. */
  public Map<String, Long> takeUsed() {
    Map<String, Long> taken = new TreeMap<>(used);
    used.clear();
    return taken;
  }

  /** Whether a launcher can use all members of the class by reflection. */
  public boolean isOpen(String className) {
    return !isJdk(className)
        && moduleOf(className)
            .map(
                module ->
                    module.isOpen()
                        || elements.isAutomaticModule(module)
                        || ElementFilter.opensIn(module.getDirectives()).stream()
                            .anyMatch(opens -> isPackageOf(className, opens.getPackage())))
            .orElse(true);
  }

  /** Whether it can use the public ones. */
  public boolean isExported(String className) {
    ModuleReference ofJdk = Jdk.BY_PACKAGE.get(packageOf(className));
    if (ofJdk != null) {
      return ofJdk.descriptor().exports().stream()
          .filter(exports -> !exports.isQualified())
          .map(ModuleDescriptor.Exports::source)
          .anyMatch(packageOf(className)::equals);
    }
    return isOpen(className)
        || moduleOf(className).stream()
            .flatMap(module -> ElementFilter.exportsIn(module.getDirectives()).stream())
            .anyMatch(exports -> isPackageOf(className, exports.getPackage()));
  }

  private static boolean isPackageOf(String className, PackageElement where) {
    return where.getQualifiedName().contentEquals(packageOf(className));
  }

  private Optional<Long> checksum(String className) {
    try {
      return read(className, CLASS)
          .map(
              bytes -> {
                CRC32C sum = new CRC32C();
                sum.update(bytes);
                return sum.getValue();
              });
    } catch (IOException reportedByItsReader) {
      return Optional.empty();
    }
  }

  /** Empty for the class path. */
  private Optional<ModuleElement> moduleOf(String className) {
    return modules.computeIfAbsent(
        packageOf(className),
        name ->
            elements.getAllPackageElements(name).stream()
                .flatMap(where -> Stream.ofNullable(elements.getModuleOf(where)))
                // javac gives every module an unnamed package, which can hold no class.
                .filter(module -> !module.isUnnamed() && !name.isEmpty())
                .findFirst());
  }

  private Optional<InputStream> open(String className, String path) {
    Optional<String> module = moduleOf(className).map(named -> named.getQualifiedName() + "/");
    for (StandardLocation location :
        module.isPresent()
            ? List.of(
                StandardLocation.MODULE_PATH,
                StandardLocation.PATCH_MODULE_PATH,
                StandardLocation.CLASS_OUTPUT)
            : List.of(StandardLocation.CLASS_PATH)) {
      try {
        return Optional.of(filer.getResource(location, module.orElse(""), path).openInputStream());
      } catch (IOException | IllegalArgumentException | NullPointerException notThere) {
        // javac throws the last for a module that is not at this location.
      } catch (RuntimeException e) {
        // It wraps a build tool's own refusal of a name that no file can have.
        if (!(e.getCause() instanceof IllegalArgumentException)) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<byte[]> contents(Optional<InputStream> file) throws IOException {
    if (file.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = file.get()) {
      return Optional.of(in.readAllBytes());
    }
  }
}
