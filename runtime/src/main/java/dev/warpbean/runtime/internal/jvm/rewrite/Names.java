package dev.warpbean.runtime.internal.jvm.rewrite;

import dev.warpbean.device.Block;
import dev.warpbean.internal.Lane;
import dev.warpbean.internal.Meeting;
import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.internal.jvm.hooks.Frame;
import dev.warpbean.runtime.internal.jvm.hooks.Hooks;
import dev.warpbean.runtime.internal.jvm.hooks.Place;
import dev.warpbean.runtime.internal.jvm.hooks.ResumableLane;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** The classes and methods that copies treat specially, by their names in bytecode. */
final class Names {
  static final Type OBJECT = Type.getType(Object.class);
  static final Type FRAME = Type.getType(Frame.class);
  static final Type PLACE = Type.getType(Place.class);
  static final Type LANE = Type.getType(ResumableLane.class);
  static final Type MEETING = Type.getType(Meeting.class);
  static final String HOOKS = Type.getInternalName(Hooks.class);
  static final String DEVICE = packageOf(Block.class);

  static final String RUNTIME = packageOf(Dim3.class);

  /** In the name of every generated class. */
  static final String GENERATED = "$$Warpbean";

  private static final String INTERNAL = packageOf(Lane.class);
  private static final Set<String> WAITS =
      Set.of("meetWarp", "syncWarp", "meetBlock", "meetGrid", "activeMask");
  private static final Set<String> TOUCH_MEMORY =
      Set.of(
          "Atomics",
          "Span",
          "Pipeline",
          "Tile",
          "Scratch",
          "Float4",
          "Int4",
          "Double2",
          "Long2",
          "Half8",
          "BFloat16x8");

  private Names() {}

  /** Whether {@code Hooks} has a method in its place. */
  static boolean isWait(MethodInsnNode call) {
    return call.owner.equals(INTERNAL + "Lane")
        ? WAITS.contains(call.name)
        : call.name.equals("sync")
            && (call.owner.equals(DEVICE + "Block") || call.owner.equals(DEVICE + "Team"));
  }

  /**
   * Whether it is worth a copy for each kernel, in which the JIT sees only that one's operators.
   */
  static boolean appliesOperators(ClassFile file) {
    return file.outline.name.equals(DEVICE + "Combining");
  }

  static boolean makesSharedArray(MethodInsnNode call) {
    return call.owner.equals(DEVICE + "Shared");
  }

  static boolean touchesMemory(MethodInsnNode call) {
    return call.owner.startsWith(DEVICE)
        && TOUCH_MEMORY.contains(call.owner.substring(DEVICE.length()));
  }

  static boolean launchesChild(MethodInsnNode call) {
    return call.name.equals("launchChild") && call.owner.equals(INTERNAL + "Lane");
  }

  /** Whether a class's own code is never followed: the JDK's, and the backend's. */
  static boolean isOpaque(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null
        || loader == ClassLoader.getPlatformClassLoader()
        || type.isArray()
        || type.getPackageName().equals(Lane.class.getPackageName());
  }

  private static String packageOf(Class<?> type) {
    return type.getPackageName().replace('.', '/') + "/";
  }
}
