def log = new File(basedir, 'build.log').text
assert log =~ /Small\.java:\[8,\d+\].*\[WB0220\] System\.nanoTime/
assert log.count('BUILD FAILURE') == 2
assert !new File(basedir, 'target/classes/META-INF/warpbean/demo.Small.cu').exists()
