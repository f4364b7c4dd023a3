eyelid_library(
  SOURCES fingerprint.cc record_bytes.cc results.cc scan_store.cc
  PUBLIC eyelid_pipeline_events
  PRIVATE eyelid_storage_gates eyelid_vision_detect cereal::cereal SQLiteCpp ZLIB::ZLIB)
math(EXPR release "(${PROJECT_VERSION_MAJOR} * 1000 + ${PROJECT_VERSION_MINOR}) * 1000 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(eyelid_storage_scans PRIVATE EYELID_RELEASE=${release})
