package dev.warpbean.processor.internal.library;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.model.Declarations;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The functions that jars and earlier compilations export. */
public final class ExportedLibrary implements Library {
  private static final Library NONE = ref -> Absent.NO_CODE;

  private final ClassPath classPath;
  private final Declarations declarations;
  private final Builtins builtins;
  private final Map<String, Library> byOwner = new HashMap<>();

  public ExportedLibrary(ClassPath classPath, Declarations declarations, Builtins builtins) {
    this.classPath = classPath;
    this.builtins = builtins;
    this.declarations = declarations;
  }

  @Override
  public Lookup find(MethodRef ref) {
    Lookup lookup = byOwner.computeIfAbsent(ref.owner(), this::load).find(ref);
    if (lookup instanceof Found) {
      classPath.noteUse(ref.owner());
    }
    return lookup;
  }

  private Library load(String owner) {
    try {
      Optional<byte[]> file =
          ClassPath.isJdk(owner) ? Optional.empty() : classPath.read(owner, ExportFormat.ENDING);
      if (file.isEmpty()) {
        return NONE;
      }
      Map<MethodRef, Function> functions =
          ExportReader.read(new ByteArrayInputStream(file.get()), builtins, declarations);
      return ref ->
          functions.containsKey(ref) ? new Found(functions.get(ref), List.of()) : Absent.NO_CODE;
    } catch (ExportReader.NewerFormatException e) {
      return ref -> Unusable.of(Problem.BAD_EXPORT, owner, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return ref -> Unusable.of(Problem.BAD_EXPORT, owner, "is damaged (" + e.getMessage() + ")");
    }
  }
}
