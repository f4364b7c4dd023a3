eyelid_library(tracklab
  SOURCES drift.cc identity_score.cc samples.cc track_study.cc trackers.cc trials.cc
  PUBLIC eyelid_lamps eyelid_scene eyelid_wakelab
  PRIVATE opencv_tracking)
target_include_directories(eyelid_tracklab SYSTEM PRIVATE ${BOOST_HEADERS})
eyelid_test(tracklab
  SOURCES drift_test.cc identity_score_test.cc trials_test.cc)
