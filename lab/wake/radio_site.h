#pragma once

#include "lab/wake/radio_log.h"
#include "lab/wake/walk.h"

namespace eyelid::lab {

// Recorded radio readings, and what each of a site's cameras would have seen. The file formats are
// in docs/wake-evaluation.md.
class RadioSite {
 public:
  static constexpr Time kSlot = 500ms;

  // Reads a site's folder, or one CSV file with an in_view column. Throws std::runtime_error.
  explicit RadioSite(const std::filesystem::path& path);

  [[nodiscard]] size_t cameras() const { return cameras_.size(); }
  [[nodiscard]] WakeTrial TrialOf(size_t camera, Time latency) const;
  // Whether being in view is worked out from positions.
  [[nodiscard]] bool geometric() const { return geometric_; }
  [[nodiscard]] const RadioLogReader& log() const { return log_; }
  // The reason for each track that was left out.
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
  void ReadCameras(const CsvTable& table);
  void ReadOneFile(const std::filesystem::path& path);
  [[nodiscard]] Walk WalkOf(const Track& track, const Camera& camera) const;

  bool geometric_;
  RadioLogReader log_;
  std::vector<Camera> cameras_;
  std::vector<Track> tracks_;
  std::vector<std::string> failures_;
};

}  // namespace eyelid::lab
