eyelid_library(codec SOURCES h264_headers.cc h264_slice.cc stillness.cc units.cc)
eyelid_test(codec SOURCES stillness_test.cc units_test.cc)
