eyelid_library(
  SOURCES codec.cc envelope.cc packing.cc
  PUBLIC eyelid_addons_radio eyelid_pipeline_camera eyelid_transport
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
eyelid_test(
  SOURCES codec_test.cc)
