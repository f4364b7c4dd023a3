eyelid_library(
  SOURCES encoding.cc gate_store.cc onnx_export.cc
  PUBLIC eyelid_pipeline_learn
  PRIVATE eyelid_storage_database eyelid_vision_detect eyelid_vision_track
          nlohmann_json::nlohmann_json ONNX::onnx_proto protobuf::libprotobuf ZLIB::ZLIB)
eyelid_test(
  SOURCES gate_store_test.cc
  LIBRARIES SQLiteCpp)
