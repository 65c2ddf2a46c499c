assert new File(basedir, 'runs').text == ''

def kernel = new File(basedir, 'src/main/java/demo/Bound.java')
kernel.text = kernel.text.replace('cells[1]', 'cells[2]')
assert new File(basedir, 'src/main/java/demo/Crowded.java').delete()
