eyelid_library(
  SOURCES event_tables.cc fingerprint.cc format_1.cc hub_store.cc results.cc scan_store.cc schema.cc
          span_table.cc
  PUBLIC eyelid_pipeline_events
  PRIVATE eyelid_storage_database eyelid_storage_gates eyelid_vision_detect cereal::cereal
          nlohmann_json::nlohmann_json ZLIB::ZLIB)
math(EXPR release "(${PROJECT_VERSION_MAJOR} * 1000 + ${PROJECT_VERSION_MINOR}) * 1000 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(eyelid_storage_events PRIVATE EYELID_RELEASE=${release})
eyelid_test(
  SOURCES hub_store_test.cc scan_store_test.cc
  LIBRARIES eyelid_storage_database)
