eyelid_library(
  SOURCES duplicate_resolver.cc merge.cc picture_sorter.cc publish.cc record_copier.cc
  PUBLIC eyelid_output_report
  PRIVATE eyelid_video_media)
