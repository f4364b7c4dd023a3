eyelid_library(scan
  SOURCES event_media.cc inputs.cc part.cc scan.cc site.cc
  PUBLIC eyelid_camera eyelid_hub eyelid_report)
