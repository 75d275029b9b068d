def runs = new File(basedir, 'build.log').text.split('Scanning for projects').drop(1)
assert runs[0] =~ /old.yaml:\d+:\d+ fail pinned-images on default.Pod.old/
assert runs[0].contains('fail: 1, warn: 0, error: 0, skip: 0')
assert runs[1].contains('wrote 1 violations to pratique-baseline.yaml')
assert runs[1].contains('fail: 0, warn: 0, error: 0, skip: 1')
assert runs[2].contains('fail pinned-images on default/Pod/new')
assert runs[2].contains('fail: 1, warn: 0, error: 0, skip: 1')
