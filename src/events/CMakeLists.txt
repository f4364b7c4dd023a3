eyelid_library(events
  SOURCES audit.cc continuity.cc event_builder.cc roster.cc still_events.cc subject.cc video_events.cc
  PUBLIC eyelid_link
  PRIVATE eyelid_track)
eyelid_test(events
  SOURCES audit_test.cc continuity_test.cc still_events_test.cc subject_test.cc video_events_test.cc)
