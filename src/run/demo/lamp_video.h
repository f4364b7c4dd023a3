#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/box.h"
#include "base/plane.h"
#include "video/media/frame.h"

namespace eyelid::run {

// The published recordings' paths. Each is travelled to and fro at a constant speed.
enum class LampPath : uint8_t { kLateral, kDiagonal, kFrontal };
const std::map<std::string, LampPath>& LampPaths();

struct LampVideoOptions {
  int lamps = 3;
  std::optional<LampPath> path;  // Nothing for each in turn.
  // Of the first lamps. The next send the tones, and the rest pseudo-random messages.
  std::vector<std::string> messages;
  std::vector<double> tones_hz;
  int size_px = 250;  // On the frontal path it grows from this by 40%.
  double seconds = 4;
  double seconds_each_way = 2;
  double frame_rate = 30;
  double row_rate = 50'000;
  double exposure_us = 80;
  double noise = 3;    // Its deviation, in levels.
  bool decoys = true;  // A steady lamp and a grille.
  uint64_t seed = 0;

  void Validate() const;  // Throws std::invalid_argument.
};

// Modulated lamps in a dim, cluttered room, as a camera with a rolling shutter sees them.
class LampVideo {
 public:
  static constexpr video::Size kSize{1280, 720};

  struct Sender {
    LampPath path = LampPath::kLateral;
    double hz = 0;        // Zero if it sends a message.
    std::string message;  // Over and over.
    double head_start_s = 0;
    double clock_rate = 1;
  };

  explicit LampVideo(LampVideoOptions options);

  [[nodiscard]] int64_t frame_count() const;
  [[nodiscard]] Time TimeOf(int64_t frame) const;
  [[nodiscard]] const std::vector<Sender>& senders() const { return senders_; }
  [[nodiscard]] Box PlaceOf(size_t lamp, int64_t frame) const;
  // The same frame is always the same picture.
  [[nodiscard]] Plane Render(int64_t frame) const;
  // What each lamp sends, and where it starts.
  [[nodiscard]] std::string TruthJson() const;
  void WriteVideo(const std::filesystem::path& path) const;

 private:
  void DrawBackground();
  // The share of this row's exposure for which the lamp is on.
  [[nodiscard]] double Duty(size_t lamp, int64_t frame, int row) const;

  LampVideoOptions options_;
  std::vector<Sender> senders_;
  std::vector<std::vector<uint8_t>> chips_;  // For each sender, one whole round.
  Plane backdrop_;
  std::vector<int16_t> noise_;  // More than a picture's: each frame takes a different part.
};

}  // namespace eyelid::run
