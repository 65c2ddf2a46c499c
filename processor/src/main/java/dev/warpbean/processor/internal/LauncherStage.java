package dev.warpbean.processor.internal;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.launcher.LauncherWriter;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.ClassReader;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.KernelClass;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;

/**
 * Writes launchers in the processing rounds. It reports nothing about a class with an invalid
 * kernel yet, and gives it a launcher for the valid ones: an error in a round would stop javac
 * before any method body is looked at, and one build should show every problem.
 */
public final class LauncherStage {
  private final ProcessingEnvironment environment;
  private final Reporter reporter;
  private final boolean bodiesFollow;

  // Names, because javac makes new elements in each round.
  private final Set<String> waiting = new LinkedHashSet<>();
  private final Set<String> kernelClasses = new TreeSet<>();
  private final Set<String> exportingClasses = new TreeSet<>();

  public LauncherStage(ProcessingEnvironment environment, Reporter reporter, boolean bodiesFollow) {
    this.environment = environment;
    this.reporter = reporter;
    this.bodiesFollow = bodiesFollow;
  }

  public Set<String> kernelClasses() {
    return kernelClasses;
  }

  public Set<String> exportingClasses() {
    return exportingClasses;
  }

  public void process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    for (TypeElement annotation : annotations) {
      for (Element element : round.getElementsAnnotatedWith(annotation)) {
        if (element.getKind() == ElementKind.PARAMETER) {
          continue;
        }
        TypeElement declaring =
            element instanceof TypeElement type ? type : Declarations.ownerOf(element);
        String owner = declaring.getQualifiedName().toString();
        if (environment.getElementUtils().getTypeElement(owner) == null) {
          // The implicit class of a compact source file.
          reporter.error(Problem.PRIVATE_KERNEL, element, element.getSimpleName());
        } else if (Annotated.LAUNCHED.contains(annotation.getQualifiedName().toString())) {
          waiting.add(owner);
        } else if (annotation.getQualifiedName().contentEquals(Annotated.FUNCTION)) {
          exportingClasses.add(owner);
        }
      }
    }
    Declarations declarations =
        new Declarations(environment.getElementUtils(), environment.getTypeUtils());
    ClassReader reader = new ClassReader(declarations, bodiesFollow ? Reporter.silent() : reporter);
    for (String name : List.copyOf(waiting)) {
      TypeElement type = declarations.typeNamed(name).orElseThrow();
      // A type that never appears is javac's to report.
      if (!reader.isIncomplete(type)) {
        waiting.remove(name);
        kernelClasses.add(name);
        write(reader.read(type), declarations);
      }
    }
  }

  private void write(KernelClass kernelClass, Declarations declarations) {
    if (!bodiesFollow) {
      reporter.warning(Problem.NOT_JAVAC, kernelClass.type());
    }
    if (declarations.elements.getTypeElement("dev.warpbean.runtime.LauncherSupport") == null) {
      reporter.error(Problem.NO_RUNTIME, kernelClass.type());
      return;
    }
    if (ClassReader.privatePart(kernelClass.type()).isPresent()) {
      // A launcher could not even name the class.
      return;
    }
    String launcher = kernelClass.qualifiedLauncherName();
    try {
      LauncherWriter.write(kernelClass, declarations).writeTo(environment.getFiler());
    } catch (FilerException taken) {
      reporter.error(
          Problem.NAME_CLASH,
          kernelClass.type(),
          "The launcher of "
              + kernelClass.type().getSimpleName()
              + " is named "
              + launcher
              + ", and so is another class");
    } catch (IOException e) {
      reporter.error(Problem.CANNOT_WRITE, kernelClass.type(), launcher, e);
    }
  }
}
