eyelid_library(
  SOURCES camera_grouper.cc camera_job.cc camera_scan.cc camera_views.cc cameras_command.cc
          event_media.cc gate_cache.cc inputs.cc picture_scan.cc progress_meter.cc resume_planner.cc
          scan.cc scan_context.cc scan_options.cc segment_boundaries.cc segment_group.cc
          time_window.cc video_scan.cc
  PUBLIC eyelid_output_results eyelid_pipeline_camera eyelid_pipeline_hub eyelid_storage_gates
  PRIVATE eyelid_run_live_camera nlohmann_json::nlohmann_json SQLiteCpp)
eyelid_test(
  SOURCES inputs_test.cc scan_test.cc
  LIBRARIES eyelid_testing)
