package dev.warpbean.races;

import dev.warpbean.examples.Attention;
import dev.warpbean.examples.Batches;
import dev.warpbean.examples.EdgeDetect;
import dev.warpbean.examples.HeatSolver;
import dev.warpbean.examples.Histogram;
import dev.warpbean.examples.Layer;
import dev.warpbean.examples.Mandelbrot;
import dev.warpbean.examples.NBody;
import dev.warpbean.examples.OptionPrice;
import dev.warpbean.examples.Rays;
import dev.warpbean.examples.Risk;
import dev.warpbean.examples.Tutorial;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs the examples in one JVM. */
final class AllExamples {
  private AllExamples() {}

  public static void main(String[] args) throws Exception {
    Path picture = Files.createTempFile("example", ".png");
    String[] out = {"--out=" + picture};
    try {
      EdgeDetect.main(out);
      Mandelbrot.main(out);
      Rays.main(out);
    } finally {
      Files.delete(picture);
    }
    NBody.main(args);
    OptionPrice.main(args);
    Histogram.main(args);
    HeatSolver.main(args);
    Batches.main(args);
    Risk.main(args);
    Layer.main(args);
    Tutorial.main(args);
    Attention.main(args);
  }
}
