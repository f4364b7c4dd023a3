#include "testing/plain_scene.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/random.h"
#include "video/media/video_writer.h"

namespace eyelid::test {

void WritePlainScene(const std::filesystem::path& path, std::span<const TimeSpan> visits,
                     Time length) {
  constexpr video::Size kSize{.width = 320, .height = 240};
  constexpr video::Size kBlock{.width = 40, .height = 60};
  constexpr std::array<uint8_t, 3> kCrimson = {224, 16, 64};
  constexpr Time kInterval = 200ms;
  Random random(1);
  AtomicFile file(path);
  video::VideoWriter writer(file.path(), kSize, 1 / Seconds(kInterval));
  for (Time time{}; time < length; time += kInterval) {
    Image image(kSize.width, kSize.height);
    for (size_t i = 0; i < image.pixels.size(); i += Image::kChannels)
      std::fill_n(&image.pixels[i], Image::kChannels, random.Integer(125, 131));  // Noisy grey.
    for (const TimeSpan& visit : visits) {
      if (!visit.Overlaps({time, time})) continue;
      const int left = kBlock.width / 2 + static_cast<int>((kSize.width - 2 * kBlock.width) *
                                                           (time - visit.start) / visit.Length());
      const int top = (kSize.height - kBlock.height) / 2;
      for (int y = top; y < top + kBlock.height; ++y) {
        for (int x = left; x < left + kBlock.width; ++x)
          std::ranges::copy(kCrimson, image.At(x, y));
      }
    }
    writer.Write(image, time);
  }
  writer.Finish();
  file.Commit();
}

}  // namespace eyelid::test
