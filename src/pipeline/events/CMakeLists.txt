eyelid_library(
  SOURCES audit.cc continuity.cc event_accumulator.cc event_builder.cc picture_events.cc
          stationary_map.cc subject.cc subject_accumulator.cc video_events.cc
  PUBLIC eyelid_pipeline_messages
  PRIVATE eyelid_vision_track)
eyelid_test(
  SOURCES audit_test.cc continuity_test.cc picture_events_test.cc stationary_map_test.cc
          subject_test.cc video_events_test.cc)
