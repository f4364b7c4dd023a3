eyelid_library(
  SOURCES blobs.cc convolution.cc convolution_reference.cc input.cc input_kernel.cc
          motion_detector.cc network.cc reference_images.cc running_background.cc temporal_noise.cc
  PUBLIC eyelid_vision_types
  PRIVATE hwy::hwy opencv_imgproc)
eyelid_kernels(convolution.cc input_kernel.cc)
# The reference is the scalar baseline too, so the compiler must not vectorise it.
set_source_files_properties(convolution_reference.cc PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
eyelid_test(
  SOURCES blobs_test.cc motion_detector_test.cc network_test.cc running_background_test.cc
  LIBRARIES hwy::hwy)
