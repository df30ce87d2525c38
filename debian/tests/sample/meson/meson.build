project('sample', 'c')
library = shared_library('sample', 'sample.c', install: true, install_dir: 'lib')
executable('sample', 'main.c', link_with: library, install: true)
