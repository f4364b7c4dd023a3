eyelid_library(events
  SOURCES audit.cc event_builder.cc still_events.cc video_events.cc
  PUBLIC eyelid_link)
eyelid_test(events
  SOURCES audit_test.cc still_events_test.cc video_events_test.cc)
