eyelid_library(store
  SOURCES database.cc encoding.cc onnx_export.cc store.cc
  PUBLIC eyelid_learn
  PRIVATE eyelid_track nlohmann_json::nlohmann_json ONNX::onnx_proto protobuf::libprotobuf SQLiteCpp
          ZLIB::ZLIB)
eyelid_test(store
  SOURCES store_test.cc
  LIBRARIES SQLiteCpp)
