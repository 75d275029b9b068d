def folders = System.getenv('PATH').split(File.pathSeparator)
return noSkips == 'true' || ['helm', 'kustomize'].every { name -> folders.any { new File(it, name).canExecute() } }
