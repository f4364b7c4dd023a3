eyelid_library(
  SOURCES backlog_scheduler.cc camera_session.cc clip_fetcher.cc event_sink.cc live_hub.cc
          live_options.cc live_service.cc media_store.cc notifier.cc occupancy.cc reports.cc
          request_queue.cc training_worker.cc webhook.cc
  PUBLIC eyelid_run_live_camera eyelid_run_scan
  PRIVATE CURL::libcurl nlohmann_json::nlohmann_json)
set_source_files_properties(notifier.cc PROPERTIES COMPILE_DEFINITIONS EYELID_VERSION="${PROJECT_VERSION}")
eyelid_test(
  SOURCES cold_start_test.cc live_test.cc
  LIBRARIES eyelid_testing)
