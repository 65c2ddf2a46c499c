package dev.warpbean.processor;

import com.google.auto.service.AutoService;
import dev.warpbean.processor.internal.BuildTool;
import dev.warpbean.processor.internal.DeviceCodeStage;
import dev.warpbean.processor.internal.LauncherStage;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.frontend.Javac;
import dev.warpbean.processor.internal.model.Annotated;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code @GpuKernel} methods into CUDA C++ and launchers, in two stages.
 *
 * <ol>
 *   <li>In the processing rounds, {@link LauncherStage} writes launchers from signatures alone, so
 *       that the same compilation can use them.
 *   <li>Once javac can show typed method bodies, {@link DeviceCodeStage} has the front end make IR
 *       of them, runs the passes, and writes each class's {@code .cu} file and manifest.
 * </ol>
 */
@AutoService(Processor.class)
public final class WarpbeanProcessor extends AbstractProcessor {
  private @Nullable LauncherStage launchers;

  /** For the compiler's service loader. */
  public WarpbeanProcessor() {}

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return Set.of(
        Annotated.KERNEL,
        Annotated.TILES,
        Annotated.MAP,
        Annotated.INDEX,
        Annotated.REDUCE,
        Annotated.FUNCTION,
        Annotated.CUDA_CODE,
        Annotated.NO_INLINE);
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  @SuppressWarnings(
      "DoNotClaimAnnotations") // Unclaimed, they would fail users' -Xlint:all -Werror.
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (launchers == null) {
      Optional<Javac> javac = Javac.of(processingEnv);
      Reporter reporter = new Reporter(processingEnv.getMessager(), javac.orElse(null));
      LauncherStage stage = new LauncherStage(processingEnv, reporter, javac.isPresent());
      BuildTool tool = BuildTool.callingThisThread();
      javac.ifPresent(
          compiler ->
              compiler.whenBodiesCanBeRead(
                  () -> {
                    new DeviceCodeStage(processingEnv, compiler, reporter, tool)
                        .run(stage.kernelClasses(), stage.exportingClasses());
                    if (tool.lacksNvccTask() && !stage.kernelClasses().isEmpty()) {
                      reporter.note(Problem.NO_NVCC_TASK);
                    }
                  }));
      javac.ifPresent(compiler -> compiler.whenJavaIsValid(reporter::release));
      launchers = stage;
    }
    launchers.process(annotations, round);
    return true;
  }
}
