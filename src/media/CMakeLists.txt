eyelid_library(media
  SOURCES capture.cc clip_cutter.cc encoder.cc ffmpeg.cc file_kinds.cc frame.cc frame_source.cc
          jpeg.cc live_source.cc live_stream.cc packet_reader.cc reel.cc shrink.cc sieve.cc
          skimmed_group.cc ticker.cc video_reader.cc video_writer.cc
  PUBLIC eyelid_core
  PRIVATE eyelid_codec hwy::hwy PkgConfig::Exif PkgConfig::FFmpeg opencv_core)
eyelid_kernels(shrink.cc)
eyelid_test(media
  SOURCES shrink_test.cc sieve_test.cc video_reader_test.cc
  LIBRARIES eyelid_codec hwy::hwy PkgConfig::FFmpeg)
