new File(localRepositoryPath, 'dev/warpbean/warpbean-runtime/0.0.1').deleteDir()

def builds = new File(basedir, 'build.log').text.split('Scanning for projects').tail()
def processorFix = /(?s)<annotationProcessorPaths>.*<artifactId>warpbean-processor<.artifactId>/
def expected = [
  [/cannot find symbol/, processorFix],
  [/No CUDA was generated for the kernels of demo.Small/, processorFix],
  [/WARNING.*has no goal in mistakes.*<goal>compile<.goal>/],
  [/javac has not run. Run `mvn compile`/],
  [/comes before javac. Remove <phase>process-sources<.phase>/],
  [/"sm_91", which this nvcc cannot build.*90/],
  [
    /ERROR\] .*src.bound.java.demo.Named\.java:\[14,1\] identifier "__reduce_add_sync" is undefined/,
    /ERROR\] .*src.bound.java.demo.InPtx\.java:\[16,1\] .*requires .target sm_80/,
    /(?s)(compiles from sm_80 on. Set <architectures>sm_80,sm_90<.*){2}/,
  ],
  [/unsupported GNU version/, /-Dcuda.hostCompiler=/],
  [/but warpbean-runtime is 0.0.1. Give all of Warpbean one version/],
  [/no local or anonymous class/],
]
assert builds.size() == expected.size()
expected.eachWithIndex { patterns, i -> patterns.each { assert builds[i] =~ it } }
return true
