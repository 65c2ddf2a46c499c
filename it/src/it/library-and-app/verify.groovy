import dev.warpbean.Tools

def log = new File(basedir, 'build.log').text
['classes/META-INF/warpbean/app.App', 'test-classes/META-INF/warpbean/app.Probe'].each { name ->
  assert new File(basedir, "app/target/${name}.cu").text.contains('2222')
  assert new File(basedir, "app/target/${name}.cu").text.contains('40049')
  assert log.count("Compiling ${name.split('/').last()} for sm_90") == 2
}

assert !(log =~ /WARNING.*cuda-maven-plugin/): 'the goals are marked as thread-safe'

def (jcuda, warpbean) = Tools.runtimeJars(localRepositoryPath).split { it.name.startsWith('jcuda') }
def modules = warpbean + ['app/target/app-1.jar', 'library/target/library-1.jar'].collect { new File(basedir, it) }
assert Tools.runJava('-cp', jcuda.join(File.pathSeparator), '-p', modules.join(File.pathSeparator), '-m', 'app/app.App').contains('answer 42246')
