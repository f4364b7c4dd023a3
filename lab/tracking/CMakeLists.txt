eyelid_library(
  SOURCES drift.cc identity_score.cc samples.cc track_study.cc trackers.cc trials.cc
  PUBLIC eyelid_lab_wake eyelid_run_demo eyelid_run_lamp_job
  PRIVATE opencv_tracking)
# When it optimises harder, GCC wrongly sees an overflow in a vector inside Boost's matching.
eyelid_apart(identity_score.cc)
set_source_files_properties(identity_score.cc PROPERTIES COMPILE_OPTIONS -O1)
target_include_directories(eyelid_lab_tracking SYSTEM PRIVATE ${BOOST_HEADERS})
eyelid_test(
  SOURCES drift_test.cc identity_score_test.cc trials_test.cc)
