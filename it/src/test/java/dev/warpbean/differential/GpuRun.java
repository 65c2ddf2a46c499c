package dev.warpbean.differential;

import dev.warpbean.Tools;
import dev.warpbean.maven.internal.Architectures;
import dev.warpbean.maven.internal.FatbinBuild;
import dev.warpbean.maven.internal.KernelFile;
import dev.warpbean.maven.internal.Nvcc;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a batch with nvcc as {@code cuda:compile} does, and runs it on a GPU. */
final class GpuRun {
  private GpuRun() {}

  /** The outcomes, as {@link Batch#runOnJvm} spells them. */
  static List<String> of(Batch batch, Device device, String architecture) throws Exception {
    Nvcc nvcc = Nvcc.at(Tools.nvcc());
    new FatbinBuild(
            nvcc,
            Architectures.parse(architecture, nvcc.knownArchitectures()),
            batch.folder().resolve("none"),
            batch.folder().resolve("cache"),
            progress -> {},
            warning -> {})
        .run(KernelFile.findIn(batch.folder()));
    List<String> outcomes = new ArrayList<>();
    try (Stream stream = device.newStream();
        DeviceLongs in = device.longs(Subject.INPUTS);
        DeviceLongs out = device.longs(Subject.OUTPUTS)) {
      Object launcher =
          batch
              .loader()
              .loadClass("SubjectsKernels")
              .getMethod("on", Stream.class)
              .invoke(null, stream);
      for (Subject subject : batch.subjects()) {
        Method launch =
            launcher
                .getClass()
                .getMethod(subject.name(), Launch.class, DeviceLongs.class, DeviceLongs.class);
        for (long[] input : subject.inputs()) {
          in.copyFrom(input);
          out.copyFrom(new long[Subject.OUTPUTS]);
          launch.invoke(launcher, Launch.grid(1).block(1), in, out);
          try {
            outcomes.add(Arrays.toString(out.toArray()));
          } catch (KernelException e) {
            outcomes.add(Batch.outcome(e.getCause()));
          }
        }
      }
    }
    return outcomes;
  }
}
