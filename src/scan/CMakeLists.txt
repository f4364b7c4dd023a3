eyelid_library(scan
  SOURCES cameras.cc event_media.cc inputs.cc keeper.cc part.cc picture_scan.cc scan.cc
          scan_context.cc scan_options.cc site.cc video_scan.cc
  PUBLIC eyelid_camera eyelid_hub eyelid_report eyelid_store
  PRIVATE eyelid_radio nlohmann_json::nlohmann_json)
eyelid_test(scan
  SOURCES inputs_test.cc scan_test.cc
  LIBRARIES eyelid_scene)
