eyelid_library(scan
  SOURCES event_media.cc inputs.cc part.cc scan.cc scan_context.cc site.cc video_scan.cc
  PUBLIC eyelid_camera eyelid_hub eyelid_report)
eyelid_test(scan
  SOURCES inputs_test.cc scan_test.cc
  LIBRARIES eyelid_scene)
