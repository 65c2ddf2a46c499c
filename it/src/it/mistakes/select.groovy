return !System.getProperty('os.name').startsWith('Windows') && dev.warpbean.Tools.canRunProjectThatNeedsNvcc()
