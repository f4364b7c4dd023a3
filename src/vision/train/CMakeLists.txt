eyelid_library(
  SOURCES augment.cc backbone.cc backbone_kernels.cc batch.cc example.cc float_gate.cc
          float_inference.cc heads.cc parameter.cc paste.cc quantise.cc replay_buffer.cc
          validation.cc
  PUBLIC eyelid_vision_gate
  PRIVATE eyelid_vision_track hwy::hwy opencv_imgproc)
eyelid_kernels(backbone_kernels.cc)
eyelid_apart(gradients_test.cc)
eyelid_test(
  SOURCES float_gate_test.cc gradients_test.cc replay_buffer_test.cc
  LIBRARIES hwy::hwy torch)
