eyelid_library(learn
  SOURCES apprentice.cc augment.cc batch.cc buffer.cc calibration.cc exam.cc example.cc
          float_gate.cc learner.cc paste.cc phased_learner.cc picture_learner.cc quantise.cc
          trunk.cc trunk_kernels.cc video_learner.cc
  PUBLIC eyelid_events eyelid_gate
  PRIVATE eyelid_track hwy::hwy opencv_imgproc torch)
eyelid_apart(float_gate.cc)
eyelid_kernels(trunk_kernels.cc)
eyelid_test(learn
  SOURCES buffer_test.cc calibration_test.cc float_gate_test.cc learner_test.cc trunk_test.cc
  LIBRARIES eyelid_media eyelid_scene hwy::hwy torch)
