eyelid_library(
  SOURCES box.cc files.cc json.cc secrets.cc sync.cc time.cc url.cc wall_clock.cc
  PUBLIC Threads::Threads
  PRIVATE ZLIB::ZLIB)
eyelid_test(
  SOURCES channel_test.cc json_test.cc secrets_test.cc sync_test.cc time_test.cc url_test.cc)
