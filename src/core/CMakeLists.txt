eyelid_library(core
  SOURCES box.cc files.cc labels.cc thumbnail.cc time.cc wall_clock.cc zones.cc
  PUBLIC Threads::Threads)
eyelid_test(core
  SOURCES channel_test.cc labels_test.cc time_test.cc zones_test.cc)
