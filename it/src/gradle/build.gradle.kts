plugins { application }

application { mainClass = "demo.Blas" }

repositories {
  mavenLocal { content { includeGroup("dev.warpbean") } }
  mavenCentral()
}

val warpbean = "0.1.0-SNAPSHOT"
val nvccStep = configurations.create("nvccStep")

dependencies {
  implementation("dev.warpbean:warpbean-runtime:$warpbean")
  annotationProcessor("dev.warpbean:warpbean-processor:$warpbean")
  testAnnotationProcessor("dev.warpbean:warpbean-processor:$warpbean")
  nvccStep("dev.warpbean:cuda-maven-plugin:$warpbean")
}

testing.suites.named<JvmTestSuite>("test") { useJUnitJupiter("5.14.5") }

// Adds the tasks compileCuda and compileTestCuda.
sourceSets.configureEach {
  val sources = "src/$name"
  // By this the processor knows that nvcc will run.
  configurations[annotationProcessorConfigurationName].extendsFrom(nvccStep)
  val javac = tasks.named<JavaCompile>(compileJavaTaskName) {
    // Kernels include the code that they call, so a library's method bodies count too.
    inputs.files(classpath).withNormalizer(ClasspathNormalizer::class)
  }
  val classes = javac.flatMap { it.destinationDirectory }
  val fatbins = layout.buildDirectory.dir("fatbins/$name")
  output.dir(tasks.register<JavaExec>(getCompileTaskName("cuda")) {
    classpath = nvccStep
    inputs.files(classes).skipWhenEmpty()
    inputs.files("$sources/cuda", "src/main/cuda")
    outputs.dir(fatbins)
    args("--classes=${classes.get()}", "--output=${fatbins.get()}", "--work=$temporaryDir")
    args("--javaDirectories=$sources/java", "--sourceDirectory=$sources/cuda")
  })
}
