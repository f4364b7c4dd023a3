#pragma once

#include "lab/wake/radio_log.h"
#include "lab/wake/walk.h"

namespace eyelid::lab {

// Recorded radio, and what each of its cameras would have seen. docs/wake-evaluation.md has the
// files' form.
class RadioSite {
 public:
  static constexpr Time kSlot = 500ms;

  // A site's folder, or one CSV file with an in_view column. Throws std::runtime_error.
  explicit RadioSite(const std::filesystem::path& path);

  [[nodiscard]] size_t cameras() const { return cameras_.size(); }
  [[nodiscard]] WakeTrial TrialOf(size_t camera, Time latency) const;
  // Whether being in view is worked out from positions.
  [[nodiscard]] bool geometric() const { return geometric_; }
  [[nodiscard]] const RadioLogReader& log() const { return log_; }
  // Why each track that was left out could not be used.
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }

 private:
  struct Camera {
    size_t receiver = 0;
    double x_m = 0;
    double y_m = 0;
    double aim_rad = 0;
    double range_m = 0;
    double field_rad = 0;

    [[nodiscard]] bool Sees(double tag_x_m, double tag_y_m) const;
  };
  struct Track {
    bool training = false;
    std::vector<RadioLogReader::Entry> entries;
  };

  void ReadFolder(const std::filesystem::path& folder);
  void ReadCameras(const CsvTable& sheet);
  void ReadOneFile(const std::filesystem::path& path);
  [[nodiscard]] Walk WalkOf(const Track& track, const Camera& camera) const;

  bool geometric_;
  RadioLogReader log_;
  std::vector<Camera> cameras_;
  std::vector<Track> tracks_;
  std::vector<std::string> failures_;
};

}  // namespace eyelid::lab
