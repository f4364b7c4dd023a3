eyelid_library(
  SOURCES h264_headers.cc h264_slice.cc nal_parser.cc static_group_detector.cc)
eyelid_test(
  SOURCES nal_parser_test.cc static_group_detector_test.cc)
