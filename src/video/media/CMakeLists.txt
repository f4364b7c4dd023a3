eyelid_library(
  SOURCES capture_info.cc clip_cutter.cc downscale.cc encoder.cc ffmpeg.cc file_kinds.cc frame.cc
          frame_sampler.cc frame_source.cc jpeg.cc live_source.cc live_stream.cc packet_filter.cc
          packet_reader.cc segment.cc skimmed_group.cc video_reader.cc video_writer.cc
  PUBLIC eyelid_base
  PRIVATE eyelid_video_bitstream hwy::hwy PkgConfig::Exif PkgConfig::FFmpeg opencv_core)
eyelid_kernels(downscale.cc)
eyelid_test(
  SOURCES downscale_test.cc packet_filter_test.cc video_reader_test.cc
  LIBRARIES eyelid_video_bitstream hwy::hwy PkgConfig::FFmpeg)
