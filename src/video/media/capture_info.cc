#include "video/media/capture_info.h"

#include <libexif/exif-data.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "video/media/frigate_path.h"
#include "video/media/packet_reader.h"

namespace eyelid::video {
namespace {

std::string ExifText(ExifData& exif, ExifTag tag) {
  std::array<char, 64> text{};
  for (const ExifIfd section : {EXIF_IFD_0, EXIF_IFD_EXIF}) {
    if (ExifEntry* entry = exif_content_get_entry(exif.ifd[section], tag)) {
      exif_entry_get_value(entry, text.data(), text.size());
    }
  }
  std::string value = text.data();
  value.erase(value.find_last_not_of(' ') + 1);
  return value;
}

}  // namespace

CaptureInfo ReadCaptureInfo(const std::filesystem::path& path) {
  CaptureInfo capture;
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_file(path.c_str()), exif_data_unref);
  if (exif) {
    capture.time = FindWallClock(ExifText(*exif, EXIF_TAG_DATE_TIME_ORIGINAL) + ";" +
                                 ExifText(*exif, EXIF_TAG_DATE_TIME));
    for (const ExifTag tag : {EXIF_TAG_MAKE, EXIF_TAG_MODEL, EXIF_TAG_BODY_SERIAL_NUMBER}) {
      const std::string part = ExifText(*exif, tag);
      if (!part.empty()) capture.device += (capture.device.empty() ? "" : " ") + part;
    }
  }
  if (!capture.time) capture.time = FindWallClock(path.stem().string());
  if (!capture.time) capture.time = FrigateClock(path);
  if (capture.time || exif) return capture;
  try {
    return {.time = PacketReader(path).info().start};
  } catch (const std::runtime_error&) {
    return {};  // The scan will report what is wrong with the file.
  }
}

bool HoldsFootage(const std::filesystem::path& path) try {
  constexpr const char* kFormats =
      "asf,avi,dhav,flv,h264,hevc,ifv,jpeg_pipe,matroska,mjpeg,mov,mpeg,mpegts,png_pipe";
  const AVInputFormat* format = SniffFormat(path);
  if (format == nullptr || av_match_list(format->name, kFormats, ',') == 0) return false;
  const PacketReader reader(path);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace eyelid::video
