eyelid_library(core
  SOURCES box.cc files.cc json.cc labels.cc secrets.cc sync.cc thumbnail.cc time.cc trail.cc url.cc
          wall_clock.cc zones.cc
  PUBLIC Threads::Threads
  PRIVATE ZLIB::ZLIB)
eyelid_test(core
  SOURCES channel_test.cc json_test.cc labels_test.cc secrets_test.cc sync_test.cc time_test.cc
          url_test.cc zones_test.cc)
