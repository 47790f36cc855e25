core_sources += files('method.c', 'training.c')

foreach folder : ['spectral', 'harmonic', 'views', 'intrinsic']
  subdir(folder)
endforeach
