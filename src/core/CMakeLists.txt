eyelid_library(core
  SOURCES box.cc files.cc labels.cc thumbnail.cc time.cc wall_clock.cc
  PUBLIC Threads::Threads)
