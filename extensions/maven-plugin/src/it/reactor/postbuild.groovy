def log = new File(basedir, 'build.log').text
['below-threshold', 'skipped'].each { assert log =~ /$it \.+ SUCCESS/ }
assert log.contains('pass: 1, fail: 0, warn: 1')
assert !new File(basedir, 'skipped/target/pratique').exists()
assert log =~ /from-dependency: The resources break the policies \(pass: 1, fail: 1/
assert log =~ /over-limit: Inputs that cannot be used/ && log.contains('(limit: depth)')
assert log =~ /strict-lint: The policies have faults \(policies: 1, errors: 0, warnings: 1/
assert log =~ /wrong-suite: Test Summary: 1 tests passed and 1 tests failed/
