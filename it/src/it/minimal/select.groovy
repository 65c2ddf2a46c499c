return dev.warpbean.Tools.canRunProjectThatNeedsNvcc()
