eyelid_library(learn
  SOURCES augment.cc batch.cc buffer.cc example.cc float_gate.cc learner.cc paste.cc quantise.cc
  PUBLIC eyelid_gate
  PRIVATE opencv_imgproc torch)
eyelid_test(learn
  SOURCES learner_test.cc
  LIBRARIES eyelid_media eyelid_scene)
