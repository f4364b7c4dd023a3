#pragma once

#include <optional>
#include <span>
#include <vector>

#include "vision/gate/blobs.h"

namespace eyelid::pipeline {

// Follows blobs from frame to frame, and says when one is due to be shown to the teacher: soon
// after it appears, and then less and less often for as long as it moves. Nothing here is learned,
// so a gate that has been taught to ignore a passing shadow cannot hide a person who looks like it.
class BlobTracker {
 public:
  BlobTracker();

  // Takes the blobs of the next frame, and the cells of the subjects that are already known.
  // Returns whether that frame should be sent. It allocates nothing.
  bool Update(Time time, Time interval, std::span<const vision::Blob> blobs,
              const vision::CellMask& subjects);
  // Takes note that the frame of this time was sent.
  void OnRequest(Time time);
  // The teacher has named what is in these cells, so the blobs there need few more looks.
  void OnNamed(const vision::CellMask& cells);
  // The teacher was unsure of what is in these cells, so the blobs there need more.
  void OnUnsure(const vision::CellMask& cells);

 private:
  struct Track {
    vision::Blob blob;    // As it was last seen.
    vision::Blob looked;  // As it was at the last look.
    Time first_seen{};
    Time last_seen{};
    std::optional<Time> last_look;
    bool named = false;

    [[nodiscard]] bool LookDue(Time now, Time interval) const;
  };

  Track* Nearest(const vision::Blob& blob, Time now);

  std::vector<Track> tracks_;
};

}  // namespace eyelid::pipeline
