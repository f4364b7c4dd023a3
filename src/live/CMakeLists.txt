eyelid_library(live
  SOURCES announcer.cc archive.cc backlog.cc chronicle.cc clip_gatherer.cc desk.cc journal.cc live_hub.cc
          live_options.cc occupancy.cc record_json.cc registrar.cc reports.cc salvage.cc service.cc
          span_table.cc trainer.cc triage.cc webhook.cc
  PUBLIC eyelid_scan eyelid_sensor
  PRIVATE CURL::libcurl nlohmann_json::nlohmann_json SQLiteCpp)
set_source_files_properties(announcer.cc PROPERTIES COMPILE_DEFINITIONS EYELID_VERSION="${PROJECT_VERSION}")
eyelid_test(live
  SOURCES cold_start_test.cc journal_test.cc live_test.cc
  LIBRARIES eyelid_scene)
