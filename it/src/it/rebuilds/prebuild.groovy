def nvcc = new File(basedir, 'counting-nvcc')
nvcc.text = """#!/bin/sh
case "\$*" in *-ptx*-include*) grep include kernels.cu >>'${basedir}/runs' ;; esac
exec '${dev.warpbean.Tools.nvcc()}' "\$@"
"""
nvcc.executable = true
return true
