def source = new File(example).toPath()
java.nio.file.Files.walk(source).filter { it.toFile().file }.each {
  def copy = basedir.toPath().resolve(source.relativize(it)).toFile()
  copy.parentFile.mkdirs()
  copy.bytes = it.toFile().bytes
}
return true
