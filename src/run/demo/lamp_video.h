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

// The paths of the lamps in the published recordings. A lamp travels to and fro along its path at a
// constant speed.
enum class LampPath : uint8_t { kLateral, kDiagonal, kFrontal };
const std::map<std::string, LampPath>& LampPaths();

struct LampVideoOptions {
  int lamps = 3;
  // The path of every lamp. If unset, lamps take each path in turn.
  std::optional<LampPath> path;
  // The first lamps send `messages`, the next send `tones_hz`, and the rest send pseudo-random
  // messages.
  std::vector<std::string> messages;
  std::vector<double> tones_hz;
  int size_px = 250;  // A lamp's diameter. On the frontal path it grows from this by 40%.
  double seconds = 4;
  double seconds_each_way = 2;
  double frame_rate = 30;
  double row_rate = 50'000;
  double exposure_us = 80;
  double noise = 3;    // The standard deviation of the noise, in grey levels.
  bool decoys = true;  // Whether to add a steady lamp and a grille.
  uint64_t seed = 0;

  void Validate() const;  // Throws std::invalid_argument.
};

// Modulated lamps in a dim, cluttered room, as a camera with a rolling shutter sees them.
class LampVideo {
 public:
  static constexpr video::Size kSize{1280, 720};

  struct Sender {
    LampPath path = LampPath::kLateral;
    double hz = 0;        // The tone's frequency, or zero if the lamp sends a message.
    std::string message;  // The message, which the lamp sends repeatedly.
    double head_start_s = 0;
    double clock_rate = 1;
  };

  explicit LampVideo(LampVideoOptions options);

  [[nodiscard]] int64_t frame_count() const;
  [[nodiscard]] Time TimeOf(int64_t frame) const;
  [[nodiscard]] const std::vector<Sender>& senders() const { return senders_; }
  [[nodiscard]] Box PlaceOf(size_t lamp, int64_t frame) const;
  // Rendering is deterministic: the same frame always gives the same picture.
  [[nodiscard]] Plane Render(int64_t frame) const;
  // Returns what each lamp sends and where it starts, as JSON.
  [[nodiscard]] std::string TruthJson() const;
  void WriteVideo(const std::filesystem::path& path) const;

 private:
  void DrawBackground();
  // Returns the share of this row's exposure for which the lamp is on.
  [[nodiscard]] double DutyCycle(size_t lamp, int64_t frame, int row) const;

  LampVideoOptions options_;
  std::vector<Sender> senders_;
  std::vector<std::vector<uint8_t>> chips_;  // One whole cycle of chips for each sender.
  Plane background_;
  // More noise than one picture needs, so that each frame can take a different part.
  std::vector<int16_t> noise_;
};

}  // namespace eyelid::run
