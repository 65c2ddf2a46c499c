assert new File(basedir, 'app/target/classes/META-INF/warpbean/app.App.cu').text.contains('1111')
assert new File(basedir, 'app/target/test-classes/META-INF/warpbean/app.Probe.cu').text.contains('1111')

def helper = new File(basedir, 'library/src/main/java/library/Steps.java')
helper.text = helper.text.replace('1111', '2222')
def table = new File(basedir, 'library/src/main/java/library/Squares.java')
table.text = table.text.replace('30000', '40000')
return true
