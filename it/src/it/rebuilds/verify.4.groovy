assert new File(basedir, 'target/classes/META-INF/warpbean/demo.Bound.manifest').exists()
new File(basedir, 'target/classes').eachFileRecurse { assert !it.name.endsWith('.fatbin') }
assert new File(basedir, 'build.log').text =~ /WARNING.*The folder for hand-written files, .*cdua, is not there/
