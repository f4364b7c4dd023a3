eyelid_library(scan
  SOURCES camera_guess.cc camera_scan.cc cameras.cc event_media.cc inputs.cc keeper.cc part.cc passage.cc
          picture_scan.cc progress_meter.cc reconcile.cc scan.cc scan_context.cc scan_options.cc seams.cc
          site.cc video_scan.cc worktable.cc
  PUBLIC eyelid_camera eyelid_hub eyelid_ledger eyelid_store
  PRIVATE eyelid_radio eyelid_sensor nlohmann_json::nlohmann_json SQLiteCpp)
eyelid_test(scan
  SOURCES inputs_test.cc scan_test.cc
  LIBRARIES eyelid_scene)
