eyelid_library(
  SOURCES calibration.cc learner.cc picture_learner.cc trainer.cc video_learner.cc
  PUBLIC eyelid_pipeline_events eyelid_vision_train
  PRIVATE eyelid_vision_track)
eyelid_test(
  SOURCES calibration_test.cc learner_test.cc
  LIBRARIES eyelid_testing)
