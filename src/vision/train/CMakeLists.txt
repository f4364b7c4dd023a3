eyelid_library(
  SOURCES augment.cc backbone.cc backbone_kernels.cc batch.cc example.cc float_gate.cc paste.cc
          quantise.cc replay_buffer.cc validation.cc
  PUBLIC eyelid_vision_gate
  PRIVATE eyelid_vision_track hwy::hwy opencv_imgproc torch)
eyelid_apart(float_gate.cc)
eyelid_kernels(backbone_kernels.cc)
eyelid_test(
  SOURCES backbone_test.cc float_gate_test.cc replay_buffer_test.cc
  LIBRARIES hwy::hwy torch)
