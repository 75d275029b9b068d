def log = new File(basedir, 'build.log').text
assert log.contains('policies: 2, errors: 0, warnings: 0')
assert log.contains('Test Summary: 2 tests passed and 0 tests failed')
assert log.contains('pass: 3, fail: 0, warn: 0, error: 0, skip: 1')
assert log =~ /deploy.shop.templates.web.yaml fail pinned-images\S* on default.Deployment.web/
assert new File(basedir, 'pratique-baseline.yaml').text == new File(example, 'pratique-baseline.yaml').text
assert new File(basedir, 'target/pratique/check.sarif').text.contains('deploy/shop/templates/web.yaml')
assert new File(basedir, 'target/pratique/TEST-check.xml').text.contains('<failure')
assert new File(basedir, 'target/pratique/TEST-test.xml').text.contains('floating')
