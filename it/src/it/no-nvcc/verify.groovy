def log = new File(basedir, 'build.log').text
assert log.contains('Skipping nvcc')
assert log =~ /WARNING.*There is no nvcc.*only on the JVM backend/
assert log =~ /ERROR.*There is no nvcc.*conda create.*-Dcuda.ifMissing=warn or -Dcuda.skip/
assert new File(basedir, 'target/classes/META-INF/warpbean/demo.Small.manifest').exists()
assert !new File(basedir, 'target/classes/META-INF/warpbean/demo.Small.fatbin').exists()
