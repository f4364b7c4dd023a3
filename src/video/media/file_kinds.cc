#include "video/media/file_kinds.h"

#include "base/text.h"

namespace eyelid::video {
namespace {

namespace fs = std::filesystem;

// Each extension has a space on either side, so that a search matches only whole extensions.
constexpr std::string_view kVideoExtensions =
    " .264 .265 .3gp .asf .avi .dav .flv .gif .h264 .h265 .hevc .m2ts .m4v .mjpeg .mjpg .mkv .mov "
    ".mp4 .mpeg .mpg .mts .ogv .ts .webm .wmv ";
constexpr std::string_view kPictureExtensions =
    " .avif .bmp .heic .jpeg .jpg .pgm .png .ppm .tif .tiff .webp ";
constexpr std::string_view kSidecarExtensions = " .cr3 .crdownload .lrf .lrv .part .thm .tmp ";

bool HasExtension(const fs::path& path, std::string_view extensions) {
  return extensions.find(' ' + LowerCase(path.extension()) + ' ') != std::string_view::npos;
}

}  // namespace

bool IsNamedLikeAPicture(const fs::path& path) { return HasExtension(path, kPictureExtensions); }
bool IsNamedLikeAVideo(const fs::path& path) { return HasExtension(path, kVideoExtensions); }
bool IsNamedLikeASidecar(const fs::path& path) { return HasExtension(path, kSidecarExtensions); }

}  // namespace eyelid::video
